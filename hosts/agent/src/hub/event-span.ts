import type { Cursor, StampedEvent } from '../../../../packages/core/src/index.js';
import { pushJoined } from '../join-deltas.js';

/** A stretch of the log in which neighbouring deltas are joined. It reduces to the same state. */
export class EventSpan {
  readonly from: Cursor;
  readonly events: StampedEvent[] = [];

  constructor(from: Cursor) {
    this.from = { epoch: from.epoch, seq: from.seq };
  }

  add(event: StampedEvent): void {
    pushJoined(this.events, event);
  }
}
