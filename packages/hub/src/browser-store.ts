import { CommandError, type SessionSummary, type StampedEvent } from '#core';
import { foldForSearch, type SessionWrite, type Store } from './store.js';

/** Entry N takes a database from version N to N + 1. Released entries never change. */
const migrations: readonly ((database: IDBDatabase) => void)[] = [
  (database) => {
    database.createObjectStore('sessions', { keyPath: 'id' });
    // Keyed by [session, epoch, seq]. A search text has the key of the last event written with it.
    database.createObjectStore('events');
    database.createObjectStore('texts');
    database.createObjectStore('notes');
  },
];

type Tables = Record<'sessions' | 'events' | 'texts' | 'notes', IDBObjectStore>;

const pageSize = 500;

const from = (id: string, epoch = 0, seq = 0): IDBKeyRange =>
  IDBKeyRange.bound([id, epoch, seq], [id, Infinity]);

function settled<Result>(request: IDBRequest<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function openDatabase(name: string): Promise<IDBDatabase> {
  const request = indexedDB.open(name, migrations.length);
  request.onupgradeneeded = ({ oldVersion }) => {
    for (const migrate of migrations.slice(oldVersion)) migrate(request.result);
  };
  const database = await settled(request).catch((cause: DOMException) => {
    const why =
      cause.name === 'VersionError'
        ? 'a newer liveturn stored them. They were not changed.'
        : cause.message;
    throw new Error(`The sessions in this browser cannot be opened: ${why}`, { cause });
  });
  // Holding on would block a newer version in another tab.
  database.onversionchange = () => database.close();
  return database;
}

async function writeOne(
  { sessions, events, texts }: Tables,
  write: SessionWrite,
): Promise<boolean> {
  const { id } = write.summary;
  if (!(await settled(sessions.count(id)))) return false;
  sessions.put(write.summary);
  events.delete(from(id, write.from.epoch, write.from.seq));
  for (const event of write.events) events.put(event, [id, event.epoch, event.seq]);
  const last = write.events.at(-1) ?? write.from;
  if (write.searchText) texts.put(write.searchText, [id, last.epoch, last.seq]);
  return true;
}

async function matches(
  { texts }: Tables,
  { id, title = '' }: SessionSummary,
  search: string,
): Promise<boolean> {
  if (foldForSearch(title).includes(search)) return true;
  return (await settled<string[]>(texts.getAll(from(id)))).some((text) => text.includes(search));
}

/** Keeps sessions in IndexedDB. */
export async function openBrowserStore(name: string): Promise<Store> {
  const database = await openDatabase(name);

  async function transact<Result>(
    mode: IDBTransactionMode,
    work: (tables: Tables) => Promise<Result> | Result,
  ): Promise<Result> {
    const names = [...database.objectStoreNames];
    const transaction = database.transaction(names, mode, { durability: 'strict' });
    const committed = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () =>
        reject(
          new CommandError(
            'storage',
            transaction.error?.message || 'The browser has no room, or refused to store it.',
          ),
        );
    });
    const tables = Object.fromEntries(
      names.map((table) => [table, transaction.objectStore(table)]),
    ) as Tables;
    return (await Promise.all([work(tables), committed]))[0];
  }

  return {
    create: (summary) =>
      transact('readwrite', async ({ sessions }) => {
        const existing = await settled(sessions.get(summary.id));
        if (!existing) sessions.add(summary);
        return existing ?? summary;
      }),
    get: (id) => transact('readonly', ({ sessions }) => settled(sessions.get(id))),
    list: ({ search = '', loops, limit, offset }) =>
      transact('readonly', async (tables) => {
        const all = await settled<SessionSummary[]>(tables.sessions.getAll());
        const found: SessionSummary[] = [];
        for (const session of all.sort((a, b) => b.updatedAt - a.updatedAt)) {
          if (found.length >= offset + limit) break;
          const isWanted = loops === undefined || loops === !!session.loop;
          if (isWanted && (await matches(tables, session, search))) found.push(session);
        }
        return found.slice(offset);
      }),
    readLog: (id, position = '0-0') =>
      transact('readonly', async (tables) => {
        const events = await settled<StampedEvent[]>(
          tables.events.getAll(from(id, ...position.split('-').map(Number)), pageSize),
        );
        const last = events[pageSize - 1];
        return { events, next: last && `${last.epoch}-${last.seq + 1}` };
      }),
    write: (writes) =>
      transact('readwrite', async (tables) => {
        const refused: string[] = [];
        for (const write of writes)
          if (!(await writeOne(tables, write))) refused.push(write.summary.id);
        return refused;
      }),
    remove: (id) =>
      transact('readwrite', ({ sessions, events, texts }) => {
        sessions.delete(id);
        events.delete(from(id));
        texts.delete(from(id));
      }),
    readNote: (key) => transact('readonly', ({ notes }) => settled(notes.get(key))),
    writeNote: (key, text) => transact('readwrite', ({ notes }) => void notes.put(text, key)),
    close: async () => database.close(),
  };
}
