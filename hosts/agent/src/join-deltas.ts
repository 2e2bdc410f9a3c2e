import { Observable, type MonoTypeOperatorFunction } from 'rxjs';
import type { AgentEvent, EventOf } from '../../../packages/core/src/index.js';

type Delta = EventOf<'message.delta' | 'tool.input' | 'tool.output'>;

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

/** Adds an event to a list, as part of the last one if it continues that. Both reduce alike. */
export function pushJoined<Event extends AgentEvent>(events: Event[], event: Event): void {
  const last = events.at(-1);
  if (last && isDelta(last) && isDelta(event) && continues(last, event)) {
    const position = event.seq === undefined ? undefined : { seq: event.seq };
    events[events.length - 1] = { ...last, delta: last.delta + event.delta, ...position };
  } else {
    events.push(event);
  }
}

/**
 * Joins the deltas that come in one network chunk. A host that falls behind reads larger chunks,
 * so this makes it faster just when it needs to be, and delays nothing otherwise.
 */
export function joinBursts(): MonoTypeOperatorFunction<AgentEvent> {
  return (source) =>
    new Observable((subscriber) => {
      const burst: AgentEvent[] = [];
      const flush = (): void => {
        for (const event of burst.splice(0)) subscriber.next(event);
      };
      return source.subscribe({
        next(event) {
          if (burst.length === 0) void Promise.resolve().then(flush);
          pushJoined(burst, event);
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
