import { Observable, ReplaySubject } from 'rxjs';
import {
  emptyConversation,
  hasSeen,
  isDelta,
  reduceConversation,
  type AgentEvent,
  type Command,
  type Conversation,
  type Cursor,
  type Engine,
  type Journal,
  type SessionSummary,
  type StampedEvent,
} from '#core';
import type { SessionFiles } from './files.js';
import { HistoryWindow } from './history-window.js';
import { SessionJournal } from './session-journal.js';
import type { Store } from './store.js';
import { summarise, titleFrom } from './summary.js';
import type { Writer } from './writer.js';

const sliceMs = 4;

/** Reduces a stored log in short slices, so that a long one holds up no other session's stream. */
async function loadConversation(store: Store, id: string): Promise<Conversation> {
  let conversation = emptyConversation;
  let position: string | undefined;
  do {
    const page = await store.readLog(id, position);
    let sliceStart = performance.now();
    for (const event of page.events) {
      conversation = reduceConversation(conversation, event);
      if (performance.now() - sliceStart < sliceMs) continue;
      await new Promise((resolve) => setTimeout(resolve));
      sliceStart = performance.now();
    }
    position = page.next;
  } while (position !== undefined);
  return conversation;
}

/** Builds the engine of one session. It must hand all three fields to `createEngine`. */
export type EngineFactory = (session: {
  id: string;
  conversation: Conversation;
  journal: Journal;
}) => Engine | Promise<Engine>;

interface Setting {
  readonly store: Store;
  readonly writer: Writer;
  readonly files: SessionFiles | undefined;
  readonly createEngine: EngineFactory;
  onSummary(summary: SessionSummary): void;
  onRefused(): void;
}

/** How far back a client can resume from. One that is further behind gets a snapshot. */
const rememberedEvents = 1000;
const rememberedCommands = 1000;

/** Commands that put no words before the model and start no run, so an onlooker stays one. */
const saysNothing = /^(stop|feedback|branch\.select|session\.update|queue\.(hold|remove))$/;

/** A session in memory: its engine, and what lets clients resume and repeat themselves safely. */
export class OpenSession {
  /** Emits once, with the reason, if the session is taken from under its clients. */
  readonly gone = new ReplaySubject<string>(1);
  engine!: Engine;
  #summary: SessionSummary;
  readonly #setting: Setting;
  readonly #journal: SessionJournal;
  readonly #commands = new Map<string, Promise<void>>();
  readonly #window = new HistoryWindow();
  /** A ring, by `seq`. */
  readonly #recent: StampedEvent[] = [];

  static async load(stored: SessionSummary, setting: Setting): Promise<OpenSession> {
    const session = new OpenSession(stored, setting);
    const conversation = await loadConversation(setting.store, stored.id);
    // These prompts were written to follow a reply that a crash has cut, so the user decides.
    const holdsQueue = !!conversation.run && conversation.queue.length > 0;
    session.engine = await setting.createEngine({
      id: stored.id,
      conversation: holdsQueue ? { ...conversation, queuePaused: true } : conversation,
      journal: {
        append: (event) => session.#append(event),
        flush: () => session.#journal.flush(),
        files: setting.files,
      },
    });
    if (holdsQueue) session.engine.publish({ type: 'queue.paused', paused: true });
    session.#moveFilesOut();
    session.engine.events.subscribe((event) => session.#observe(event));
    return session;
  }

  private constructor(stored: SessionSummary, setting: Setting) {
    this.#summary = stored;
    this.#setting = setting;
    this.#journal = new SessionJournal(setting.writer, {
      summary: () => this.#summary,
      onRefused: setting.onRefused,
    });
  }

  get summary(): SessionSummary {
    return this.#summary;
  }

  /** It is doing something, or soon will, even with nobody watching. */
  get isBusy(): boolean {
    const { run, info, patches } = this.engine.conversation;
    return !!run || info.loop?.state === 'running' || patches.some(({ writing }) => writing);
  }

  /** What was missed since `after` if that is still known, or else a snapshot. Then the rest. */
  follow(after?: Cursor, reads?: number): Observable<AgentEvent> {
    return new Observable<AgentEvent>((subscriber) => {
      const opening = this.#missedSince(after, reads) ?? [
        this.#window.snapshotOf(this.engine.conversation, reads),
      ];
      let sent = this.engine.conversation.cursor;
      for (const event of opening) subscriber.next(event);
      // One listener and no operators, since each layer is paid for by every delta of every client.
      return this.engine.events.subscribe((event) => {
        if (hasSeen(sent, event as StampedEvent)) return;
        const { conversation } = this.engine;
        if (!this.#window.isOutrun(event, conversation, reads)) return subscriber.next(event);
        sent = conversation.cursor;
        subscriber.next(this.#window.snapshotOf(conversation, reads));
      });
    });
  }

  /** A command that comes again from the same user with the same id gets the first one's result. */
  dispatch(command: Command, commandId?: string, userId?: string): Promise<void> {
    if (commandId === undefined) return this.#run(command, userId);
    const key = JSON.stringify([userId, commandId]);
    let result = this.#commands.get(key);
    if (!result) {
      result = this.#run(command, userId);
      this.#commands.set(key, result);
      const [oldest = ''] = this.#commands.keys();
      if (this.#commands.size > rememberedCommands) this.#commands.delete(oldest);
    }
    return result;
  }

  /**
   * A log in format 1 holds its files. A snapshot replaces it in one write, once they are stored
   * apart, so a crash at any point leaves either the old log or the new one.
   */
  #moveFilesOut(): void {
    const { files } = this.#setting;
    const before = this.engine.conversation;
    const conversation = files?.isInUse ? files.moveOutOf(before) : before;
    if (conversation !== before) this.engine.publish({ type: 'snapshot', conversation });
  }

  async #run(command: Command, userId: string | undefined): Promise<void> {
    this.#setting.files?.check(command, this.engine.conversation);
    const { users = [] } = this.engine.conversation.info;
    if (userId !== undefined && !users.includes(userId) && !saysNothing.test(command.type)) {
      this.engine.publish({ type: 'session.updated', info: { users: [...users, userId].sort() } });
    }
    return this.engine.dispatch(command);
  }

  #missedSince(after: Cursor | undefined, reads?: number): StampedEvent[] | undefined {
    const { conversation } = this.engine;
    const { cursor } = conversation;
    if (!after || after.epoch !== cursor?.epoch || after.seq > cursor.seq) return undefined;
    const missed = this.#recent.filter(({ seq }) => seq > after.seq).sort((a, b) => a.seq - b.seq);
    const isComplete = missed.length === cursor.seq - after.seq;
    const needsHistory = missed.some((event) => this.#window.isOutrun(event, conversation, reads));
    return isComplete && !needsHistory ? missed : undefined;
  }

  #append(event: StampedEvent): void {
    this.#journal.append(event);
    if (event.type === 'message.added') this.#journal.index(event.message);
    // An engine that recovers from a crash publishes while it is still being made.
    this.#window.note(event, this.engine?.conversation.live);
    this.#recent[event.seq % rememberedEvents] = event;
  }

  #observe(event: AgentEvent): void {
    if (isDelta(event)) return;
    const { conversation } = this.engine;
    if (event.type === 'run.ended') {
      // Each message that cut in began another piece of the reply, whose id starts with the run's.
      for (const message of conversation.messages) {
        const { id } = message;
        if (id === event.runId || id.startsWith(`${event.runId}-`)) this.#journal.index(message);
      }
    }
    if (event.type === 'message.added' && conversation.info.title === undefined) {
      const title = titleFrom(event.message);
      if (title) this.engine.publish({ type: 'session.updated', info: { title } });
    }
    const isUse = event.type === 'run.started' || event.type === 'run.ended';
    const summary = summarise(
      this.#summary,
      conversation,
      isUse ? Date.now() : this.#summary.updatedAt,
    );
    if (JSON.stringify(summary) === JSON.stringify(this.#summary)) return;
    this.#summary = summary;
    this.#setting.onSummary(summary);
  }
}
