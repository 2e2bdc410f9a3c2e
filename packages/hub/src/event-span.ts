import { JoinedEvents, type Cursor, type StampedEvent } from '#core';

/** A stretch of the log in which neighbouring deltas are joined. It reduces to the same state. */
export class EventSpan extends JoinedEvents<StampedEvent> {
  readonly from: Cursor;

  constructor(from: Cursor) {
    super();
    this.from = { epoch: from.epoch, seq: from.seq };
  }
}
