import { Observable, Subject, filter } from 'rxjs';
import { describeError } from '../errors.js';
import { CommandError } from '../model/commands.js';
import type { Conversation, Cursor, Message } from '../model/conversation.js';
import type { AgentEvent } from '../model/events.js';
import type { LiveRunner } from '../model/host.js';
import type { Part } from '../model/parts.js';
import { reduceConversation } from '../reduce/conversation.js';

export type StampedEvent = AgentEvent & Cursor & { readonly time: number };

/** Where an engine's events are stored. Reducing them gives the conversation to restart from. */
export interface Journal {
  /** Must return at once: display never waits for storage. */
  append(event: StampedEvent): void;
  /** Resolves once all that was appended is durable. */
  flush(): Promise<void>;
  readonly files?: JournalFiles;
}

/** Keeps large files and tool results apart from the events. */
export interface JournalFiles {
  /** The event with a reference in the place of each. `conversation` is the state before it. */
  refer(event: AgentEvent, conversation: Conversation): AgentEvent;
  /** The runner, given its history with the values put back: in all parts, or those that it `reads`. */
  serve(runner: LiveRunner, reads?: (messages: readonly Message[]) => readonly Part[]): LiveRunner;
}

/** Stamps events, keeps the conversation that they add up to, and hands them on in order. */
export class Log {
  #conversation: Conversation;
  #seq = 0;
  readonly #epoch: number;
  readonly #journal: Journal | undefined;
  readonly #live = new Subject<StampedEvent>();
  readonly #undelivered: StampedEvent[] = [];

  constructor(initial: Conversation, journal: Journal | undefined) {
    // The clock keeps epochs growing even when a crash lost every event of the last one.
    this.#epoch = Math.max((initial.cursor?.epoch ?? 0) + 1, Date.now());
    this.#conversation = { ...initial, cursor: { epoch: this.#epoch, seq: 0 } };
    this.#journal = journal;
  }

  get conversation(): Conversation {
    return this.#conversation;
  }

  readonly events = new Observable<AgentEvent>((subscriber) => {
    const conversation = this.#conversation;
    const seq = this.#seq;
    // Events that still wait for delivery are in the snapshot. A filter costs every later delta.
    const later = this.#undelivered.length
      ? this.#live.pipe(filter((event) => event.seq > seq))
      : this.#live;
    // Subscribing comes first, because the snapshot's listener may itself cause events.
    const subscription = later.subscribe(subscriber);
    subscriber.next({ type: 'snapshot', conversation, epoch: this.#epoch, seq });
    return subscription;
  });

  publish(...events: AgentEvent[]): void {
    const isDelivering = this.#undelivered.length > 0;
    for (const given of events) {
      const event = this.#journal?.files?.refer(given, this.#conversation) ?? given;
      const stamp = { epoch: this.#epoch, seq: ++this.#seq, time: Date.now() };
      // Twice as fast as a spread that adds fields, and this runs for every delta.
      const stamped = Object.assign({}, event, stamp);
      this.#conversation = reduceConversation(this.#conversation, stamped);
      this.#journal?.append(stamped);
      this.#undelivered.push(stamped);
    }
    // A listener may answer an event with a command. Its events wait, so that all see one order.
    if (isDelivering) return;
    for (const event of this.#undelivered) this.#live.next(event);
    this.#undelivered.length = 0;
  }

  async recorded(): Promise<void> {
    try {
      await this.#journal?.flush();
    } catch (error) {
      throw new CommandError('storage', `It could not be saved: ${describeError(error).message}`);
    }
  }

  close(): void {
    // Later, so that events that are still waiting for delivery get through.
    queueMicrotask(() => this.#live.complete());
  }
}
