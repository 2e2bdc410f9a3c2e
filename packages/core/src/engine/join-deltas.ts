import { Observable, type MonoTypeOperatorFunction } from 'rxjs';
import type { AgentEvent, EventOf } from '../index.js';

type Delta = EventOf<'message.delta' | 'tool.input' | 'tool.output'>;
type Growing = { delta: string; seq?: number };

export const isDelta = (event: AgentEvent): event is Delta => 'delta' in event;

function targetOf(event: Delta): string | undefined {
  return event.type === 'message.delta' ? event.partId : event.callId;
}

function continues(earlier: Delta, later: Delta): boolean {
  return (
    earlier.type === later.type &&
    targetOf(earlier) === targetOf(later) &&
    earlier.runId === later.runId &&
    earlier.parentCallId === later.parentCallId &&
    (earlier as { kind?: string }).kind === (later as { kind?: string }).kind &&
    // An empty delta may open nothing, so its time would not be the time that the part began.
    earlier.delta !== '' &&
    !later.native
  );
}

/** A list of events in which a delta is part of the one that it continues. Both reduce alike. */
export class JoinedEvents<Event extends AgentEvent = AgentEvent> {
  #events: Event[] = [];
  /** The last event, if it is this list's own copy, which can then grow in place. */
  #growing: Growing | undefined;

  get isEmpty(): boolean {
    return this.#events.length === 0;
  }

  add(event: Event): void {
    const events = this.#events;
    const last = events.at(-1);
    if (last && isDelta(last) && isDelta(event) && continues(last, event)) {
      const growing: Growing = this.#growing ?? (events[events.length - 1] = { ...last });
      growing.delta += event.delta;
      if (event.seq !== undefined) growing.seq = event.seq;
      this.#growing = growing;
    } else {
      events.push(event);
      this.#growing = undefined;
    }
  }

  /** Hands the events over, and starts again from none. */
  take(): Event[] {
    const events = this.#events;
    this.#events = [];
    return events;
  }
}

/**
 * Joins the deltas that come in one network chunk. A host that falls behind reads larger chunks,
 * so this makes it faster just when it needs to be, and delays nothing otherwise.
 */
export function joinBursts(): MonoTypeOperatorFunction<AgentEvent> {
  return (source) =>
    new Observable((subscriber) => {
      const burst = new JoinedEvents();
      const flush = (): void => {
        for (const event of burst.take()) subscriber.next(event);
      };
      return source.subscribe({
        next(event) {
          if (burst.isEmpty) void Promise.resolve().then(flush);
          burst.add(event);
        },
        error(error) {
          flush();
          subscriber.error(error);
        },
        complete() {
          flush();
          subscriber.complete();
        },
      });
    });
}
