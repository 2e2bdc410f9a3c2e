// A store in IndexedDB, for a hub that runs in a page or a worker.
import { openDB, type DBSchema, type IDBPDatabase, type IDBPTransaction } from 'idb';
import { CommandError, type SessionSummary, type StampedEvent } from '#core';
import { listSessions, type SessionWrite, type Store, type StoredFile } from './store.js';

type Position = [session: string, epoch: number, seq: number];

interface Tables extends DBSchema {
  sessions: { key: string; value: SessionSummary };
  events: { key: Position; value: StampedEvent };
  /** A search text has the key of the last event written with it. */
  texts: { key: Position; value: string };
  notes: { key: string; value: string };
  /** Bytes by their hash. */
  files: { key: string; value: Uint8Array };
  /** Which sessions use which files. */
  uses: {
    key: [session: string, hash: string];
    value: Omit<StoredFile, 'bytes'>;
    indexes: { hash: string };
  };
}

const tables = ['sessions', 'events', 'texts', 'notes', 'files', 'uses'] as const;
type Writing = IDBPTransaction<Tables, typeof tables, 'readwrite'>;

/** Entry N takes a database from version N to N + 1. Released entries never change. */
const migrations: readonly ((database: IDBPDatabase<Tables>) => void)[] = [
  (database) => {
    database.createObjectStore('sessions', { keyPath: 'id' });
    database.createObjectStore('events');
    database.createObjectStore('texts');
    database.createObjectStore('notes');
  },
  (database) => {
    database.createObjectStore('files');
    database
      .createObjectStore('uses', { keyPath: ['sessionId', 'hash'] })
      .createIndex('hash', 'hash');
  },
];

const pageSize = 500;

const from = (id: string, epoch = 0, seq = 0): IDBKeyRange =>
  IDBKeyRange.bound([id, epoch, seq], [id, Infinity]);

/** Returns false, and writes nothing, if the session is gone. */
async function writeOne(transaction: Writing, write: SessionWrite): Promise<boolean> {
  const { id } = write.summary;
  if (!(await transaction.objectStore('sessions').count(id))) return false;
  const events = transaction.objectStore('events');
  const last = write.events.at(-1) ?? write.from;
  await Promise.all([
    transaction.objectStore('sessions').put(write.summary),
    events.delete(from(id, write.from.epoch, write.from.seq)),
    ...write.events.map((event) => events.put(event, [id, event.epoch, event.seq])),
    write.searchText &&
      transaction.objectStore('texts').put(write.searchText, [id, last.epoch, last.seq]),
  ]);
  return true;
}

async function writeFile(transaction: Writing, { bytes, ...use }: StoredFile): Promise<void> {
  if (!(await transaction.objectStore('sessions').count(use.sessionId))) return;
  const files = transaction.objectStore('files');
  if (!(await files.count(use.hash))) await files.put(bytes, use.hash);
  await transaction.objectStore('uses').put(use);
}

async function freeFiles(transaction: Writing, id: string): Promise<void> {
  const uses = transaction.objectStore('uses');
  // An array sorts after every string.
  const own = IDBKeyRange.bound([id], [id, []]);
  const keys = await uses.getAllKeys(own);
  await uses.delete(own);
  await Promise.all(
    keys.map(async ([, hash]) => {
      if (!(await uses.index('hash').count(hash)))
        await transaction.objectStore('files').delete(hash);
    }),
  );
}

/** Keeps sessions in the IndexedDB database of this name. Only one hub at a time may use it. */
export async function openBrowserStore(name: string): Promise<Store> {
  const database: IDBPDatabase<Tables> = await openDB<Tables>(name, migrations.length, {
    upgrade: (opened, version) => migrations.slice(version).forEach((migrate) => migrate(opened)),
    // Holding on would block a newer version in another tab.
    blocking: () => database.close(),
  }).catch((cause: DOMException) => {
    const why =
      cause.name === 'VersionError'
        ? 'a newer liveturn stored them. They were not changed.'
        : cause.message;
    throw new Error(`The sessions in this browser cannot be opened: ${why}`, { cause });
  });

  /** Resolves once all of the work is on disk. */
  async function change<Result>(work: (transaction: Writing) => Promise<Result>): Promise<Result> {
    const transaction = database.transaction(tables, 'readwrite', { durability: 'strict' });
    const [result] = await Promise.all([work(transaction), transaction.done]).catch((error) => {
      const { message } = transaction.error ?? error;
      throw new CommandError(
        'storage',
        message || 'The browser has no room, or refused to store it.',
      );
    });
    return result;
  }

  return {
    create: (summary) =>
      change(async (transaction) => {
        const existing = await transaction.objectStore('sessions').get(summary.id);
        if (!existing) await transaction.objectStore('sessions').add(summary);
        return existing ?? summary;
      }),
    get: (id) => database.get('sessions', id),
    list: async (query) =>
      listSessions(await database.getAll('sessions'), query, (id) =>
        database.getAll('texts', from(id)),
      ),
    async readLog(id, position = '0-0') {
      const range = from(id, ...position.split('-').map(Number));
      const events = await database.getAll('events', range, pageSize);
      const last = events[pageSize - 1];
      return { events, next: last && `${last.epoch}-${last.seq + 1}` };
    },
    write: (writes) =>
      change(async (transaction) => {
        const refused: string[] = [];
        for (const write of writes)
          if (!(await writeOne(transaction, write))) refused.push(write.summary.id);
        return refused;
      }),
    remove: (id) =>
      change(async (transaction) => {
        await Promise.all([
          transaction.objectStore('sessions').delete(id),
          transaction.objectStore('events').delete(from(id)),
          transaction.objectStore('texts').delete(from(id)),
          freeFiles(transaction, id),
        ]);
      }),
    writeFiles: (files) =>
      change(async (transaction) => {
        for (const file of files) await writeFile(transaction, file);
      }),
    readFile: async (id, hash) =>
      (await database.count('uses', [id, hash])) ? database.get('files', hash) : undefined,
    readNote: (key) => database.get('notes', key),
    writeNote: (key, text) =>
      change(async (transaction) => void (await transaction.objectStore('notes').put(text, key))),
    close: async () => database.close(),
  };
}
