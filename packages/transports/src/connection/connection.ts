// What every route to a remote host shares: its state, and an outbox that outlasts a break.
import { BehaviorSubject } from 'rxjs';
import { CommandError, createId, type Command, type HostStatus } from '#core';

export type ConnectionState = Omit<HostStatus, 'capabilities'>;

/** The other side's answer to a message. An `error` is a refusal. */
export interface Acknowledgement {
  readonly value?: unknown;
  readonly error?: { readonly code?: string; readonly message: string };
}

interface Outgoing {
  transmit(id: string, isRepeat: boolean): void;
  resolve(value: never): void;
  reject(error: unknown): void;
  /** The round in which it was last transmitted. */
  sentIn?: number;
}

/**
 * Keeps each message until it is acknowledged, and transmits those that are left, in order, each
 * time the other side is reached. Its owner moves the frames, and tells it when that side comes
 * and goes. Listeners to `state` hear of a return before the outbox is sent, so they can subscribe first.
 */
export class Connection {
  readonly state = new BehaviorSubject<ConnectionState>({ connection: 'connecting' });
  readonly #outbox = new Map<string, Outgoing>();
  /** How often the other side has been reached. */
  #round = 0;

  get isOnline(): boolean {
    return this.state.value.connection === 'online';
  }

  get isClosed(): boolean {
    return this.state.value.connection === 'closed';
  }

  /**
   * Resolves with the acknowledgement's value. It rejects on a refusal, if `transmit` throws, or
   * if the connection is closed first. `isRepeat` means that an earlier copy may have arrived.
   */
  deliver<Value = void>(
    transmit: (id: string, isRepeat: boolean) => void,
    id = createId(),
  ): Promise<Value> {
    return new Promise((resolve, reject) => {
      this.#outbox.set(id, { transmit, resolve, reject });
      this.#flush();
    });
  }

  acknowledge(id: string, { value, error }: Acknowledgement = {}): void {
    const outgoing = this.#outbox.get(id);
    this.#outbox.delete(id);
    if (error) outgoing?.reject(new CommandError(error.code ?? 'failed', error.message));
    else outgoing?.resolve(value as never);
  }

  /** The other side is listening, and may have missed anything that it has not acknowledged. */
  resume(): void {
    this.#round++;
    this.#become({ connection: 'online' });
  }

  /** The other side is away. Messages wait for it. */
  suspend(problem?: string): void {
    this.#become({ connection: 'offline', ...(problem && { problem }) });
  }

  /** Ends it for good, and refuses all that is waiting. */
  close(problem?: string): void {
    this.#become({ connection: 'closed', ...(problem && { problem }) });
  }

  #become(state: ConnectionState): void {
    if (!this.isClosed) this.state.next(state);
    this.#flush();
  }

  #flush(): void {
    for (const [id, outgoing] of this.#outbox) {
      try {
        const { problem = 'The session is closed.' } = this.state.value;
        if (this.isClosed) throw new CommandError('closed', problem);
        if (!this.isOnline || outgoing.sentIn === this.#round) continue;
        const isRepeat = outgoing.sentIn !== undefined;
        outgoing.sentIn = this.#round;
        outgoing.transmit(id, isRepeat);
      } catch (error) {
        this.#outbox.delete(id);
        outgoing.reject(error);
      }
    }
  }
}

/**
 * Whether a command is safe to repeat to a host that has forgotten which ones it ran: it names the
 * prompt that it adds, or it sets a value. Any other command is refused there as `unconfirmed`.
 */
export const isRepeatable = ({ type }: Command): boolean =>
  /^(send|stop|feedback|(ask|queue|branch|history|session|setting)\..+)$/.test(type);
