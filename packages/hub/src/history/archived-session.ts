// One session of an archive, in this tab. At rest it only shows what is stored. For a command it
// takes the session's lock, reads it afresh and starts an engine, which lasts until all is saved.
import { BehaviorSubject, Observable, Subject, combineLatest, map } from 'rxjs';
import {
  CommandError,
  createEngine,
  describeError,
  emptyConversation,
  isDelta,
  parseCommand,
  type AgentEvent,
  type Command,
  type Conversation,
  type Diagnostic,
  type Engine,
  type EngineOptions,
  type HostStatus,
  type Message,
  type SessionInfo,
  type SessionSummary,
} from '#core';
import { activityOf, titleFrom } from '../summary.js';
import { fromSaved, UnreadableError, type Archive, type SavedSession } from './archive.js';
import { isSame } from './merge.js';
import { Saver } from './saver.js';
import type { Release, Tabs } from './tabs.js';

export interface SessionSetting {
  readonly archive: Archive;
  readonly tabs: Tabs;
  readonly engine: Pick<EngineOptions, 'runner' | 'capabilities' | 'prepareRequest' | 'picksUp'>;
  /** Facts for every session, which are not saved with it. */
  readonly info: SessionInfo;
  onChange(session: ArchivedSession): void;
}

const retryMs = 3000;

export class ArchivedSession {
  readonly id: string;
  readonly diagnostics = new Subject<Diagnostic>();
  readonly status: Observable<HostStatus>;
  /** How many hosts show it. */
  users = 0;
  readonly #setting: SessionSetting;
  readonly #saver: Saver;
  readonly #link = new BehaviorSubject<Omit<HostStatus, 'capabilities'>>({
    connection: 'connecting',
  });
  readonly #events = new Subject<AgentEvent>();
  readonly #closing = new AbortController();
  readonly #createdAt = Date.now();
  #atRest: Conversation | undefined;
  #working: { readonly engine: Engine; readonly release: Release } | undefined;
  /** Loading and taking the lock happen one after another. */
  #turn: Promise<unknown> = Promise.resolve();
  #commands = 0;
  #isAwaitingLock = false;

  /** With `info` it is new, and there is nothing to load. */
  constructor(id: string, setting: SessionSetting, info?: SessionInfo) {
    this.id = id;
    this.#setting = setting;
    this.#saver = new Saver(id, setting.archive, {
      current: () => this.#withoutDefaults(),
      onSaved: () => {
        setting.tabs.tell({ type: 'saved', id, summary: this.summary });
        this.#restIfDone();
      },
    });
    const capabilities = {
      stop: true,
      queue: true,
      branches: true,
      attachments: true,
      ...setting.engine.capabilities,
    };
    this.status = combineLatest([this.#link, this.#saver.problem]).pipe(
      map(([link, problem]) => ({ capabilities, ...(problem && { problem }), ...link })),
    );
    const { signal } = this.#closing;
    globalThis.addEventListener?.('pagehide', () => this.#saver.keepUnsaved(), { signal });
    if (info && !this.#saver.hasUnsaved) this.#show({ ...emptyConversation, info });
    else this.refresh(true);
  }

  readonly events = new Observable<AgentEvent>((subscriber) => {
    const subscription = this.#events.subscribe(subscriber);
    if (this.#atRest) subscriber.next({ type: 'snapshot', conversation: this.conversation });
    return subscription;
  });

  get conversation(): Conversation {
    return this.#working?.engine.conversation ?? this.#atRest ?? emptyConversation;
  }

  get summary(): SessionSummary {
    const { conversation } = this;
    const { title, agent } = conversation.info;
    const { createdAt = this.#createdAt, updatedAt: savedAt = 0 } = this.#saver.stored ?? {};
    const last = conversation.live ?? conversation.messages.at(-1);
    const updatedAt = Math.max(savedAt, last?.endedAt ?? last?.createdAt ?? 0) || createdAt;
    return {
      id: this.id,
      createdAt,
      updatedAt,
      activity: activityOf(conversation),
      ...(title !== undefined && { title }),
      ...(agent !== undefined && { agent }),
    };
  }

  /** This tab is changing it, or has changes to save. */
  get isWorking(): boolean {
    return !!this.#working || this.#commands > 0;
  }

  get isLoaded(): boolean {
    return !!this.#atRest;
  }

  get isStored(): boolean {
    return !!this.#saver.stored;
  }

  get isClosed(): boolean {
    return this.#closing.signal.aborted;
  }

  /** Shows what is stored now. A run that no tab is looking after is taken over. */
  refresh(isFirst = false): void {
    void this.#inTurn(async () => {
      if (this.#working || this.isClosed) return;
      await this.#load();
      const isUnfinished = this.conversation.run || !this.#saver.isSaved;
      // Without locks, a run that another tab has just saved cannot be told from an abandoned one.
      if (isUnfinished && (isFirst || this.#setting.tabs.locks)) void this.#takeOver();
    }).catch(() => {
      if (!this.#atRest) setTimeout(() => this.refresh(true), retryMs);
    });
  }

  async dispatch(unchecked: Command): Promise<void> {
    const command = parseCommand(unchecked);
    const done = new AbortController();
    this.#commands++;
    try {
      // A run that is going here is reached at once, so that Stop never waits.
      const engine = this.#working?.engine ?? (await this.#inTurn(() => this.#start()));
      if (engine) return await engine.dispatch(command);
      // Another tab has the session. If that lets go without answering, it falls to this one.
      const forwarded = this.#setting.tabs.forward(this.id, command, done.signal);
      const started = await Promise.race([forwarded, this.#startWhenFree(done.signal)]);
      if (started) await started.dispatch(command);
    } finally {
      done.abort();
      this.#commands--;
      this.#restIfDone();
    }
  }

  /** Takes a command that another tab has passed on, if this one holds the session. */
  serve(ticket: string, command: Command): void {
    if (this.#working) this.#setting.tabs.reply(ticket, this.dispatch(command));
  }

  /** Interrupts its run. Unless it is being removed, that is saved first. */
  async close(problem?: string, isRemoved = false): Promise<void> {
    if (this.isClosed) return;
    this.#closing.abort();
    const stopping = isRemoved && this.#saver.stop();
    this.#working?.engine.close();
    this.#link.next({ connection: 'closed', ...(problem && { problem }) });
    await (stopping || this.#saver.flush().then(() => this.#saver.stop()));
    this.#working?.release();
  }

  /** Closes it without saving, and forgets what a reload left of it. */
  discard(): Promise<void> {
    this.#saver.dropUnsaved();
    return this.close('This chat was deleted.', true);
  }

  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#turn.then(work);
    this.#turn = result.catch(() => undefined);
    return result;
  }

  async #load(): Promise<void> {
    try {
      const saved = await this.#saver.load();
      if (saved || !this.#atRest) this.#showSaved(saved);
    } catch (error) {
      const { message } = describeError(error);
      if (error instanceof UnreadableError) void this.close(message, true);
      else if (this.#atRest) return;
      else
        this.#link.next({
          connection: 'offline',
          problem: `This chat cannot be loaded: ${message}`,
        });
      throw new CommandError('storage', this.#link.value.problem ?? message);
    }
  }

  /** Gives nothing if another tab holds the session. */
  async #start(granted?: Release): Promise<Engine | undefined> {
    const release = granted ?? (this.#working ? undefined : await this.#setting.tabs.lock(this.id));
    if (!release || this.#working) return this.#working?.engine;
    try {
      if (!this.isClosed) await this.#load();
      if (this.isClosed)
        throw new CommandError('closed', this.#link.value.problem ?? 'The session is closed.');
    } catch (error) {
      release();
      throw error;
    }
    const saver = this.#saver;
    saver.begin();
    const journal = { append: () => saver.changed(), flush: () => saver.flush() };
    const { id, conversation } = this;
    const engine = createEngine({
      ...this.#setting.engine,
      id,
      conversation,
      journal,
      takesReplyIds: true,
    });
    this.#working = { engine, release };
    engine.diagnostics.subscribe((diagnostic) => this.diagnostics.next(diagnostic));
    engine.events.subscribe((event) => this.#pass(event, engine));
    return engine;
  }

  async #startWhenFree(signal: AbortSignal): Promise<Engine | undefined> {
    const release = await this.#setting.tabs.lock(this.id, signal);
    return release && this.#inTurn(() => this.#start(release));
  }

  async #takeOver(): Promise<void> {
    if (this.#isAwaitingLock) return;
    this.#isAwaitingLock = true;
    // The status says why, if it cannot be started.
    await this.#startWhenFree(this.#closing.signal).catch(() => undefined);
    this.#isAwaitingLock = false;
    this.#restIfDone();
  }

  #pass(event: AgentEvent, engine: Engine): void {
    this.#events.next(event);
    if (isDelta(event)) return;
    if (event.type === 'message.added' && engine.conversation.info.title === undefined) {
      const title = titleFrom(event.message);
      if (title) engine.publish({ type: 'session.updated', info: { title } });
    }
    if (event.type === 'run.ended' || event.type === 'ask.opened') void this.#saver.flush();
    this.#setting.onChange(this);
  }

  #restIfDone(): void {
    const working = this.#working;
    if (this.isClosed || this.#commands > 0) return;
    if (working && !working.engine.conversation.run && this.#saver.isSaved) {
      this.#atRest = working.engine.conversation;
      this.#working = undefined;
      working.engine.close();
      working.release();
      // It may hold what another page has added.
      if (this.#saver.stored) this.#showSaved(this.#saver.stored);
    }
    this.#setting.onChange(this);
  }

  #showSaved(saved: SavedSession | undefined): void {
    const next = saved ? fromSaved(saved) : emptyConversation;
    const { messages, shelved } = this.conversation;
    const shown = new Map([...shelved, ...messages].map((message) => [message.id, message]));
    // What has not changed keeps its reference, so that views need not draw it again.
    const keep = (message: Message): Message =>
      isSame(shown.get(message.id), message) ? (shown.get(message.id) as Message) : message;
    this.#show({ ...next, messages: next.messages.map(keep), shelved: next.shelved.map(keep) });
  }

  #show(conversation: Conversation): void {
    if (this.isClosed) return;
    this.#atRest = { ...conversation, info: { ...this.#setting.info, ...conversation.info } };
    this.#events.next({ type: 'snapshot', conversation: this.#atRest });
    if (this.#link.value.connection !== 'online') this.#link.next({ connection: 'online' });
  }

  #withoutDefaults(): Conversation {
    const { conversation } = this;
    const own = Object.entries(conversation.info).filter(
      ([name, value]) => value !== this.#setting.info[name as keyof SessionInfo],
    );
    return { ...conversation, info: Object.fromEntries(own) };
  }
}
