// Makes fewer frames of a client's deltas when they come faster than the daemon sends them.
import { isDelta, JoinedEvents, type AgentEvent } from '#core';
import { sendInTurn } from '../batches.js';

/** A delta that has waited this long shows that the process is behind. */
const lateMs = 5;

function joined(deltas: readonly AgentEvent[]): AgentEvent[] {
  const events = new JoinedEvents();
  for (const delta of deltas) events.add(delta);
  return events.take();
}

/** Holds deltas until the end of this turn of the event loop. Any other event goes at once, after them. */
export class DeltaQueue {
  readonly #mayJoin: boolean;
  readonly #send: (event: AgentEvent) => void;
  readonly #waiting: AgentEvent[] = [];
  #since = 0;

  /** A joined delta has the `seq` of its last piece, so `mayJoin` is for clients that expect gaps. */
  constructor(mayJoin: boolean, send: (event: AgentEvent) => void) {
    this.#mayJoin = mayJoin;
    this.#send = send;
  }

  push(event: AgentEvent): void {
    if (!isDelta(event)) {
      this.flush();
      this.#send(event);
    } else if (this.#waiting.push(event) === 1) {
      this.#since = performance.now();
      sendInTurn(this.flush);
    }
  }

  readonly flush = (): void => {
    const deltas = this.#waiting.splice(0);
    const joins = this.#mayJoin && deltas.length > 1 && performance.now() - this.#since >= lateMs;
    for (const event of joins ? joined(deltas) : deltas) this.#send(event);
  };
}
