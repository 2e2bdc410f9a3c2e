const MiB = 1024 * 1024;

export const defaultLimits = {
  /** One frame or one request body. */
  messageBytes: 32 * MiB,
  /** Sockets and event streams together. */
  connections: 2000,
  subscriptionsPerSocket: 500,
  /**
   * A user's frames, and as many requests. Without users, it is frames on one socket and requests
   * from one address. A burst may hold five seconds' worth.
   */
  perSecond: 400,
  /** With this much unsent, a client is sent no more events until it has caught up. */
  backlogBytes: 1 * MiB,
  /** How often a connection is checked. A socket that misses a whole round is dropped. */
  heartbeatMs: 15_000,
};

export type Limits = Readonly<typeof defaultLimits>;

/** How many of the connections one user may hold, so that room is left for the others. */
export const userShareOf = (connections: number): number =>
  Math.max(1000, Math.floor(connections / 2));

const burstSeconds = 5;

/** A token bucket. */
export class RateLimit {
  readonly #perSecond: number;
  #allowance: number;
  #checkedAt = performance.now();

  constructor(perSecond: number) {
    this.#perSecond = perSecond;
    this.#allowance = perSecond * burstSeconds;
  }

  allows(): boolean {
    const now = performance.now();
    const earned = ((now - this.#checkedAt) / 1000) * this.#perSecond;
    this.#allowance = Math.min(this.#allowance + earned, this.#perSecond * burstSeconds);
    this.#checkedAt = now;
    if (this.#allowance < 1) return false;
    this.#allowance--;
    return true;
  }
}
