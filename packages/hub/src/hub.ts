import { Subject, type Observable } from 'rxjs';
import {
  CommandError,
  createId,
  type Conversation,
  type Cursor,
  type DirectoryChange,
  type NewSession,
  type SessionDirectory,
  type SessionQuery,
  type SessionSummary,
} from '#core';
import { ClientHost, type Hold, type OpenOptions, type ResumableHost } from './client-host.js';
import { withFiles, type FileOptions } from './file-host.js';
import { Files } from './files.js';
import { OpenSession, type EngineFactory } from './open-session.js';
import { foldForSearch, type Store, type StoreQuery } from './store.js';
import { restore, type ReadBytes } from './stored-values.js';
import { atRest, mayBeWaiting } from './summary.js';
import { Writer } from './writer.js';

export interface HubOptions {
  readonly store: Store;
  readonly createEngine: EngineFactory;
  /** How long a session stays in memory after its last client and its last run. 30 s by default. */
  readonly idleMs?: number;
  /** Called when a session has left memory. */
  readonly onUnload?: (id: string) => void;
}

/** Stored sessions that run here, whether or not anyone is watching. */
export interface Hub extends SessionDirectory {
  /** Why nothing is being saved, while that is so. */
  readonly storageProblem: Observable<string | undefined>;
  get(id: string): Promise<SessionSummary | undefined>;
  /**
   * With `after`, the events begin with those that were missed, if they are still known. With
   * `userId`, the commands are that user's: see `info.users`.
   */
  open(id: string, after?: Cursor, userId?: string, options?: OpenOptions): ResumableHost;
  read(id: string, options?: FileOptions): Promise<Conversation>;
  /** The bytes with this hash, if the session uses them. */
  readonly readFile?: (id: string, hash: string) => Promise<Uint8Array | undefined>;
  /** Takes a session out of memory at once, ending its run and telling its clients why. */
  unload(id: string, reason: string): void;
  /** Interrupts every run and stores everything. The store stays open. */
  close(): Promise<void>;
}

export function createHub(options: HubOptions): Hub {
  return new LocalHub(options);
}

interface Entry {
  readonly loading: Promise<OpenSession>;
  session?: OpenSession;
  holds: number;
  idleTimer?: ReturnType<typeof setTimeout>;
}

const sessionId = /^[\w.:@~-]{1,128}$/;
const longestList = 1000;

class LocalHub implements Hub {
  readonly changes = new Subject<DirectoryChange>();
  readonly storageProblem: Observable<string | undefined>;
  readonly #options: HubOptions;
  readonly #writer: Writer;
  readonly #files: Files;
  readonly #entries = new Map<string, Entry>();
  #isClosed = false;

  constructor(options: HubOptions) {
    this.#options = options;
    this.#files = new Files(options.store);
    this.#writer = new Writer({
      write: async (writes) => {
        // Files go first, so that no crash leaves an event that refers to nothing.
        await this.#files.save();
        return options.store.write(writes);
      },
    });
    this.storageProblem = this.#writer.problem;
  }

  async list({ search, loops, waiting, limit = 100, offset = 0 }: SessionQuery = {}): Promise<
    SessionSummary[]
  > {
    // What is waiting to be stored must be found too. If storing fails, the rest is still listed.
    await this.#writer.flush().catch(() => undefined);
    const query = {
      search: foldForSearch(search?.trim() ?? ''),
      loops,
      limit: Math.min(limit, longestList),
      offset,
    };
    const stored = await (waiting ? this.#listWaiting(query) : this.#options.store.list(query));
    return stored.map((summary) => this.#current(summary));
  }

  async get(id: string): Promise<SessionSummary | undefined> {
    const stored = this.#entries.get(id)?.session?.summary ?? (await this.#options.store.get(id));
    return stored && this.#current(stored);
  }

  async create({ id = createId(), ...info }: NewSession = {}): Promise<SessionSummary> {
    if (!sessionId.test(id) || /^\.+$/.test(id)) {
      throw new CommandError(
        'invalid',
        'A session id is 1 to 128 letters, digits and ._:@~- signs.',
      );
    }
    const existing = await this.get(id);
    if (existing) return existing;
    const now = Date.now();
    const created = await this.#options.store.create({
      id,
      createdAt: now,
      updatedAt: now,
      activity: 'idle',
    });
    if (Object.values(info).some((value) => value !== undefined)) {
      await this.#use(id, (open) => open.dispatch({ type: 'session.update', info })).catch(
        async (refusal: unknown) => {
          await this.remove(id);
          throw refusal;
        },
      );
    }
    const session = this.#current(created);
    this.changes.next({ type: 'updated', session });
    return session;
  }

  read(id: string, { references }: FileOptions = {}): Promise<Conversation> {
    return this.#use(id, ({ engine: { conversation } }) =>
      references ? conversation : restore(conversation, this.#readerOf(id)),
    );
  }

  readonly readFile = (id: string, hash: string): ReturnType<ReadBytes> =>
    this.#files.read(id, hash);

  async remove(id: string): Promise<void> {
    await this.#options.store.remove(id);
    this.unload(id, 'This session was deleted.');
    this.#files.forget(id);
    this.changes.next({ type: 'removed', id });
  }

  open(id: string, after?: Cursor, userId?: string, options?: OpenOptions): ResumableHost {
    const host = new ClientHost(
      () => this.#hold(id),
      this.storageProblem,
      after,
      userId,
      options?.reads,
    );
    return withFiles(host, this.#readerOf(id), options);
  }

  unload(id: string, reason: string): void {
    const entry = this.#entries.get(id);
    if (!entry) return;
    this.#entries.delete(id);
    clearTimeout(entry.idleTimer);
    const end = (session: OpenSession): void => {
      session.gone.next(reason);
      session.engine.close();
    };
    if (entry.session) end(entry.session);
    else entry.loading.then(end, () => undefined);
    this.#options.onUnload?.(id);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    for (const entry of [...this.#entries.values()]) {
      clearTimeout(entry.idleTimer);
      (entry.session ?? (await entry.loading.catch(() => undefined)))?.engine.close();
    }
    await this.#writer.close();
    this.changes.complete();
  }

  #readerOf(id: string): ReadBytes {
    return (hash) => this.readFile(id, hash);
  }

  /** A store may ignore `waiting`, and then all of its sessions are gone through. */
  async #listWaiting({ limit, offset, ...query }: StoreQuery): Promise<SessionSummary[]> {
    const found: SessionSummary[] = [];
    for (let start = 0; found.length < offset + limit; start += longestList) {
      const page = await this.#options.store.list({
        ...query,
        waiting: true,
        limit: longestList,
        offset: start,
      });
      found.push(...page.filter(mayBeWaiting));
      if (page.length < longestList) break;
    }
    return found.slice(offset, offset + limit);
  }

  #current(stored: SessionSummary): SessionSummary {
    return this.#entries.get(stored.id)?.session?.summary ?? atRest(stored);
  }

  async #use<T>(id: string, work: (open: OpenSession) => T | Promise<T>): Promise<T> {
    const { session, release } = this.#hold(id);
    try {
      return await work(await session);
    } finally {
      release();
    }
  }

  #hold(id: string): Hold {
    const entry = this.#entries.get(id) ?? this.#admit(id);
    entry.holds++;
    return {
      session: entry.loading,
      release: () => {
        entry.holds--;
        this.#unloadWhenIdle(id, entry);
      },
    };
  }

  #admit(id: string): Entry {
    const isCurrent = (): boolean => this.#entries.get(id) === entry;
    const load = async (): Promise<OpenSession> => {
      if (this.#isClosed) throw new CommandError('closed', 'The host is shutting down.');
      const { store, createEngine } = this.#options;
      const stored = await store.get(id);
      if (!stored) throw new CommandError('not-found', 'There is no such session.');
      entry.session = await OpenSession.load(stored, {
        store,
        createEngine,
        writer: this.#writer,
        files: this.#files.forSession(id),
        onSummary: (session) => {
          if (isCurrent()) this.changes.next({ type: 'updated', session });
        },
        onRefused: () => {
          if (isCurrent()) this.unload(id, 'This session has moved or is gone.');
        },
      });
      return entry.session;
    };
    const entry: Entry = { loading: load(), holds: 0 };
    this.#entries.set(id, entry);
    entry.loading.catch(() => isCurrent() && this.unload(id, 'It could not be opened.'));
    return entry;
  }

  #unloadWhenIdle(id: string, entry: Entry): void {
    const isUnused = (): boolean =>
      !this.#isClosed && this.#entries.get(id) === entry && entry.holds === 0;
    const check = async (): Promise<void> => {
      const before = entry.session?.engine.conversation;
      // Memory is the only copy of whatever the store has not taken.
      const isStored = await entry.session?.engine.recorded().then(
        () => true,
        () => false,
      );
      if (!isUnused()) return;
      const isQuiet =
        entry.session?.isBusy === false && entry.session.engine.conversation === before;
      if (isStored && isQuiet) this.unload(id, 'The session was idle.');
      else this.#unloadWhenIdle(id, entry);
    };
    clearTimeout(entry.idleTimer);
    if (isUnused()) entry.idleTimer = setTimeout(check, this.#options.idleMs ?? 30_000);
  }
}
