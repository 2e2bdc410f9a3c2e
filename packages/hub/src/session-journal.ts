import {
  CommandError,
  isDelta,
  JoinedEvents,
  type Cursor,
  type Journal,
  type Message,
  type SessionSummary,
  type StampedEvent,
} from '#core';
import { foldForSearch, type SessionWrite } from './store.js';
import type { WriteSource, Writer } from './writer.js';

/** A stretch of the log in which neighbouring deltas are joined. It reduces to the same state. */
export class EventSpan extends JoinedEvents<StampedEvent> {
  readonly from: Cursor;

  constructor(from: Cursor) {
    super();
    this.from = { epoch: from.epoch, seq: from.seq };
  }
}

interface Owner {
  summary(): SessionSummary;
  onRefused(): void;
}

/** Leaves out what a tool printed, where the event that ends its call refers to all of it. */
function withoutStoredOutput(events: readonly StampedEvent[]): StampedEvent[] {
  const stored = new Set<string>();
  const isNeeded = (event: StampedEvent): boolean => {
    if (event.type === 'tool.end' && event.stored?.liveOutput) stored.add(event.callId);
    // An earlier call may have had the same id.
    if (event.type === 'tool.start') stored.delete(event.callId);
    return event.type !== 'tool.output' || !stored.has(event.callId) || !!event.native;
  };
  return events.toReversed().filter(isNeeded).reverse();
}

const logStart = { epoch: 0, seq: 0 };

/** Gathers one session's events for the writer, and has each run stored compactly once it ends. */
export class SessionJournal implements Journal, WriteSource {
  readonly #writer: Writer;
  readonly #owner: Owner;
  /** What the writer has not taken yet. */
  #pending: EventSpan | undefined;
  /** All since the current run's first delta, to replace the many pieces that it was stored in. */
  #sinceFirstDelta: EventSpan | undefined;
  #searchText = '';
  #isRefused = false;

  constructor(writer: Writer, owner: Owner) {
    this.#writer = writer;
    this.#owner = owner;
  }

  append(event: StampedEvent): void {
    if (this.#isRefused) return;
    if (event.type === 'snapshot') {
      // It holds the whole state, so nothing before it is needed.
      this.#pending = new EventSpan(logStart);
      this.#sinceFirstDelta = undefined;
    }
    const pending = (this.#pending ??= new EventSpan(event));
    pending.add(event);
    if (isDelta(event)) this.#sinceFirstDelta ??= new EventSpan(event);
    const run = this.#sinceFirstDelta;
    run?.add(event);
    if (run && event.type === 'run.ended') {
      if (run.from.seq < pending.from.seq) this.#pending = run;
      this.#sinceFirstDelta = undefined;
    }
    this.#writer.schedule(this);
  }

  /** Makes a message findable. It is stored with the events that are pending. */
  index({ parts }: Pick<Message, 'parts'>): void {
    for (const part of parts) {
      if (part.type === 'text') this.#searchText += `${foldForSearch(part.text)}\n`;
    }
  }

  async flush(): Promise<void> {
    await this.#writer.flush(this);
    if (this.#isRefused) throw new CommandError('closed', 'the session has moved or is gone.');
  }

  takeWrite(): SessionWrite {
    // The writer only takes from a source that has scheduled itself, which `append` alone does.
    const span = this.#pending as EventSpan;
    const summary = this.#owner.summary();
    const events = withoutStoredOutput(span.take());
    const write = { summary, from: span.from, events, searchText: this.#searchText };
    this.#pending = undefined;
    this.#searchText = '';
    return write;
  }

  refused(): void {
    this.#isRefused = true;
    this.#owner.onRefused();
  }
}
