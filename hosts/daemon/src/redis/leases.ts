import { CommandError } from '#core';
import type { Redis } from './connection.js';

// A session's lease is its entry in liveturn:owners, and holds while that daemon's own key has not
// expired. One command then renews all of a daemon's leases.

const claimScript = `
local id, daemon, leaseMs = unpack(ARGV)
if redis.call('EXISTS', 'liveturn:session:' .. id) == 0 then return false end
local owner = redis.call('HGET', 'liveturn:owners', id)
if owner and owner ~= daemon and redis.call('EXISTS', 'liveturn:daemon:' .. owner) == 1 then
  return owner
end
redis.call('SET', 'liveturn:daemon:' .. daemon, 1, 'PX', leaseMs)
redis.call('HSET', 'liveturn:owners', id, daemon)
return daemon`;

const releaseScript = `
if redis.call('HGET', 'liveturn:owners', ARGV[1]) == ARGV[2] then
  redis.call('HDEL', 'liveturn:owners', ARGV[1])
end`;

const surveyScript = `
local owners, result = redis.call('HGETALL', 'liveturn:owners'), {}
for i = 1, #owners, 2 do
  local isAlive = redis.call('EXISTS', 'liveturn:daemon:' .. owners[i + 1]) == 1
  table.insert(result, {owners[i], isAlive and owners[i + 1] or ''})
end
return result`;

interface Handlers {
  onGained(sessionId: string): void;
  onLost(sessionId: string): void;
}

/** Which daemon runs which session. */
export class Leases {
  readonly daemonId: string;
  readonly #redis: Redis;
  readonly #leaseMs: number;
  readonly #handlers: Handlers;
  readonly #held = new Set<string>();

  constructor(redis: Redis, daemonId: string, leaseMs: number, handlers: Handlers) {
    this.daemonId = daemonId;
    this.#redis = redis;
    this.#leaseMs = leaseMs;
    this.#handlers = handlers;
  }

  holds(sessionId: string): boolean {
    return this.#held.has(sessionId);
  }

  /** The session's owner, which becomes this daemon if there is none alive. */
  async claim(sessionId: string): Promise<string> {
    // Without a round trip, so that Stop still works here while Redis is away.
    if (this.holds(sessionId)) return this.daemonId;
    const owner = await this.#redis.script<string | null>(
      claimScript,
      sessionId,
      this.daemonId,
      this.#leaseMs,
    );
    if (owner === null) throw new CommandError('not-found', 'There is no such session.');
    if (owner === this.daemonId && !this.holds(sessionId)) {
      this.#held.add(sessionId);
      this.#handlers.onGained(sessionId);
    }
    return owner;
  }

  release(sessionId: string): void {
    if (!this.#held.delete(sessionId)) return;
    // If this fails, we stay the owner on record, and `renew` claims the session again.
    this.#redis.script(releaseScript, sessionId, this.daemonId).catch(() => undefined);
  }

  /** The owner of each open session. An empty name is an owner that has died. */
  async survey(): Promise<Map<string, string>> {
    return new Map(await this.#redis.script<[string, string][]>(surveyScript));
  }

  /** Keeps our leases, gives up what others have taken, and takes over from the dead. */
  async renew(): Promise<void> {
    const held = [...this.#held];
    await this.#redis.call('SET', `liveturn:daemon:${this.daemonId}`, 1, 'PX', this.#leaseMs);
    const owners = await this.survey();
    for (const id of held) {
      if (owners.get(id) !== this.daemonId && this.#held.delete(id)) this.#handlers.onLost(id);
    }
    const unattended = [...owners].filter(([, owner]) => owner === '' || owner === this.daemonId);
    await Promise.allSettled(unattended.map(([id]) => this.claim(id)));
  }

  async resign(): Promise<void> {
    for (const id of this.#held) this.release(id);
    await this.#redis.call('DEL', `liveturn:daemon:${this.daemonId}`);
  }
}
