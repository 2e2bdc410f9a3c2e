// Many sessions that run in the page and are kept in an archive.
import { Subject, takeUntil, type Observable } from 'rxjs';
import {
  CommandError,
  createId,
  describeError,
  emptyConversation,
  parseCommand,
  type Conversation,
  type DirectoryChange,
  type EngineOptions,
  type Host,
  type NewSession,
  type SessionDirectory,
  type SessionInfo,
  type SessionQuery,
  type SessionSummary,
} from '#core';
import { fromSaved, type Archive, type ArchiveEntry } from './archive.js';
import { ArchivedSession, type SessionSetting } from './archived-session.js';
import { isSame } from './merge.js';
import { Tabs } from './tabs.js';

export interface DirectoryOptions extends Pick<
  EngineOptions,
  'runner' | 'capabilities' | 'prepareRequest'
> {
  readonly archive: Archive;
  /** Facts that every session starts with, such as a greeting and suggestions. */
  readonly info?: SessionInfo;
  /**
   * Whether to call the runner with the trigger `resume` for a reply that a reload has cut off.
   * It is on for `httpRunner`. Another runner must then rejoin that reply, or give no events.
   */
  readonly rejoin?: boolean;
}

export interface ArchiveDirectory extends SessionDirectory {
  /** The archive's. */
  readonly name: string | undefined;
  /** Interrupts every run of this tab, and saves it. */
  close(): Promise<void>;
}

/** A directory whose sessions run here, by `runner`, and are kept in `archive`. */
export function createDirectory(options: DirectoryOptions): ArchiveDirectory {
  if (typeof options?.runner !== 'function')
    throw new TypeError('createDirectory needs a "runner" function.');
  for (const method of ['list', 'load', 'save', 'remove'] as const) {
    if (typeof options.archive?.[method] !== 'function') {
      throw new TypeError(`createDirectory needs an "archive" with a ${method} function.`);
    }
  }
  return new PageDirectory(options);
}

async function inArchive<Result>(work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof CommandError
      ? error
      : new CommandError('storage', describeError(error).message);
  }
}

class PageDirectory implements ArchiveDirectory {
  readonly changes = new Subject<DirectoryChange>();
  readonly name: string | undefined;
  readonly #archive: Archive;
  readonly #tabs: Tabs;
  readonly #setting: SessionSetting;
  readonly #sessions = new Map<string, ArchivedSession>();
  /** Made here, and with no prompt yet, so not stored. */
  readonly #new = new Map<string, SessionInfo>();
  /** The latest that this tab or another has said of each session. */
  readonly #summaries = new Map<string, SessionSummary>();

  constructor({ archive, info = {}, rejoin, ...engine }: DirectoryOptions) {
    this.name = archive.name;
    this.#archive = archive;
    const tabs = (this.#tabs = new Tabs(archive.name ?? ''));
    const picksUp = (rejoin ?? 'rejoins' in engine.runner) ? 'all' : 'waiting';
    this.#setting = {
      archive,
      tabs,
      info,
      engine: { ...engine, picksUp },
      onChange: (session) => this.#onChange(session),
    };
    tabs.news.subscribe((news) => {
      if (news.type === 'removed')
        return void this.#forget(news.id).then(() => this.#tellRemoved(news.id));
      if (news.type === 'command')
        return this.#sessions.get(news.id)?.serve(news.ticket, news.command);
      if (news.type !== 'saved') return;
      this.#new.delete(news.id);
      this.#sessions.get(news.id)?.refresh();
      // It may be another archive's, or another user's, so the list is asked for and not added to.
      if (this.#isNews(news.summary)) this.changes.next({ type: 'reset' });
    });
  }

  async list(query: SessionQuery = {}): Promise<readonly SessionSummary[]> {
    const { search, loops, waiting, limit = 100, offset = 0 } = query;
    if (loops) return [];
    const entries = await inArchive(() =>
      this.#archive.list({ ...(search && { search }), ...(waiting && { waiting }), limit, offset }),
    );
    if (!Array.isArray(entries))
      throw new CommandError('storage', "The archive's list is not an array.");
    const listed = entries.map((entry) => this.#summaryOf(entry));
    const unsaved = [...this.#sessions.values()].filter(
      ({ id, isStored, conversation }) =>
        !isStored && conversation.messages.length > 0 && !listed.some((other) => other.id === id),
    );
    return offset > 0 || search ? listed : [...unsaved.map(({ summary }) => summary), ...listed];
  }

  async create({ id, ...given }: NewSession = {}): Promise<SessionSummary> {
    const { info } = parseCommand({ type: 'session.update', info: given }) as { info: NewSession };
    const open = this.#sessions.get(id ?? '');
    if (open?.isLoaded) return open.summary;
    const saved = id !== undefined && (await inArchive(() => this.#archive.load(id)));
    const now = Date.now();
    if (saved) return this.#summaryOf({ ...saved, id, updatedAt: saved.updatedAt ?? now });
    const made = id ?? createId();
    this.#new.set(made, info);
    const { model, ...names } = info;
    return { ...names, id: made, createdAt: now, updatedAt: now, activity: 'idle' };
  }

  async read(id: string): Promise<Conversation> {
    const open = this.#sessions.get(id);
    if (open?.isLoaded && open.isWorking) return open.conversation;
    const saved = await inArchive(() => this.#archive.load(id));
    if (saved) return fromSaved(saved);
    const info = open?.isLoaded ? open.conversation.info : this.#new.get(id);
    if (!info) throw new CommandError('not-found', 'There is no such session.');
    return { ...emptyConversation, info };
  }

  async remove(id: string): Promise<void> {
    await this.#forget(id);
    await inArchive(() => this.#archive.remove(id));
    this.#tabs.tell({ type: 'removed', id });
    this.#tellRemoved(id);
  }

  /** An id that was never stored opens as an empty session. */
  open(id: string): Host {
    const known = this.#sessions.get(id);
    const session =
      known && !known.isClosed ? known : new ArchivedSession(id, this.#setting, this.#new.get(id));
    this.#sessions.set(id, session);
    session.users++;
    const left = new Subject<void>();
    const untilLeft = <Value>(source: Observable<Value>): Observable<Value> =>
      source.pipe(takeUntil(left));
    let isOpen = true;
    return {
      events: untilLeft(session.events),
      status: untilLeft(session.status),
      diagnostics: untilLeft(session.diagnostics),
      dispatch: async (command) => {
        if (!isOpen) throw new CommandError('closed', 'The session is closed.');
        return session.dispatch(command);
      },
      close: () => {
        if (!isOpen) return;
        isOpen = false;
        left.next();
        session.users--;
        this.#onChange(session);
      },
    };
  }

  async close(): Promise<void> {
    await Promise.all([...this.#sessions.values()].map((session) => session.close()));
    this.#sessions.clear();
    this.#tabs.close();
    this.changes.complete();
  }

  #summaryOf({
    id: given,
    title,
    updatedAt: time,
    createdAt,
    activity,
  }: ArchiveEntry): SessionSummary {
    // A database may give a number for an id, and a date or its text for a time.
    const id = String(given);
    const updatedAt = new Date(time).getTime();
    const open = this.#sessions.get(id);
    if (open?.isLoaded && open.isWorking) return open.summary;
    return {
      id,
      ...(title != null && { title }),
      createdAt: new Date(createdAt ?? updatedAt).getTime(),
      updatedAt,
      // What was stored as running is so only if a tab still says so.
      activity: this.#summaries.get(id)?.activity ?? (activity === 'waiting' ? 'waiting' : 'idle'),
    };
  }

  #isNews(summary: SessionSummary): boolean {
    const before = this.#summaries.get(summary.id);
    this.#summaries.set(summary.id, summary);
    return !isSame(before, summary);
  }

  #onChange(session: ArchivedSession): void {
    const { id, summary, conversation } = session;
    if (this.#sessions.get(id) !== session) return;
    if (session.isStored || conversation.messages.length > 0) {
      this.#new.delete(id);
      if (session.isLoaded && this.#isNews(summary))
        this.changes.next({ type: 'updated', session: summary });
    } else if (this.#new.has(id)) {
      this.#new.set(id, conversation.info);
    }
    if (session.users > 0 || session.isWorking) return;
    this.#sessions.delete(id);
    void session.close();
  }

  async #forget(id: string): Promise<void> {
    const session = this.#sessions.get(id);
    for (const held of [this.#sessions, this.#new, this.#summaries]) held.delete(id);
    await session?.discard();
  }

  #tellRemoved(id: string): void {
    this.changes.next({ type: 'removed', id });
  }
}
