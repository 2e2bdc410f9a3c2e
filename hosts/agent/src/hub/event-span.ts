import type {
  AgentEvent,
  Cursor,
  EventOf,
  StampedEvent,
} from '../../../../packages/core/src/index.js';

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

/** A stretch of the log in which neighbouring deltas are joined. It reduces to the same state. */
export class EventSpan {
  readonly from: Cursor;
  readonly events: StampedEvent[] = [];

  constructor(from: Cursor) {
    this.from = { epoch: from.epoch, seq: from.seq };
  }

  add(event: StampedEvent): void {
    const last = this.events.at(-1);
    if (last && isDelta(last) && isDelta(event) && continues(last, event)) {
      this.events[this.events.length - 1] = {
        ...last,
        delta: last.delta + event.delta,
        seq: event.seq,
      };
    } else {
      this.events.push(event);
    }
  }
}
