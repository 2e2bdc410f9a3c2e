// An archive in IndexedDB, for an application that has no database of its own.
import { openDB, type DBSchema, type IDBPDatabase } from 'idb';
import { foldForSearch } from '../store.js';
import type { Archive, ArchiveEntry, SavedSession } from './archive.js';

/** Apart, so that a list or a search reads no more than it needs. */
interface Tables extends DBSchema {
  entries: { key: string; value: ArchiveEntry; indexes: { updatedAt: number } };
  texts: { key: string; value: string };
  sessions: { key: string; value: SavedSession };
}

const tables = ['entries', 'texts', 'sessions'] as const;

function textOf({ title = '', messages }: SavedSession): string {
  const texts = messages.flatMap(({ parts }) =>
    parts.flatMap((part) => (part.type === 'text' ? part.text : [])),
  );
  return foldForSearch([title, ...texts].join('\n'));
}

/** Keeps sessions in this browser. Archives with different names share nothing. */
export function browserArchive(name = 'default'): Archive {
  let opening: Promise<IDBPDatabase<Tables>> | undefined;
  const forget = (): void => (opening = undefined);
  const open = (): Promise<IDBPDatabase<Tables>> =>
    (opening ??= openDB<Tables>(`liveturn-history:${name}`, 1, {
      upgrade(database) {
        database
          .createObjectStore('entries', { keyPath: 'id' })
          .createIndex('updatedAt', 'updatedAt');
        database.createObjectStore('texts');
        database.createObjectStore('sessions');
      },
      // Holding on would block a newer version in another tab.
      blocking: () => void opening?.then((database) => database.close()).finally(forget),
      terminated: forget,
    }).catch((cause: DOMException) => {
      forget();
      const isNewer = cause.name === 'VersionError';
      throw isNewer ? new Error('A newer liveturn stored these chats.', { cause }) : cause;
    }));

  return {
    name,
    async list({ search, waiting, limit = 100, offset = 0 }) {
      const transaction = (await open()).transaction(['entries', 'texts']);
      const newestFirst = transaction.objectStore('entries').index('updatedAt');
      const isWanted = ({ activity }: ArchiveEntry): boolean => !waiting || activity === 'waiting';
      if (search) {
        const texts = transaction.objectStore('texts');
        const [entries, ids, contents] = await Promise.all([
          newestFirst.getAll(),
          texts.getAllKeys(),
          texts.getAll(),
        ]);
        const wanted = foldForSearch(search);
        const found = new Set(ids.filter((_, index) => contents[index]?.includes(wanted)));
        return entries
          .filter((entry) => found.has(entry.id) && isWanted(entry))
          .reverse()
          .slice(offset, offset + limit);
      }
      if (waiting)
        return (await newestFirst.getAll())
          .filter(isWanted)
          .reverse()
          .slice(offset, offset + limit);
      const page: ArchiveEntry[] = [];
      let cursor = await newestFirst.openCursor(null, 'prev');
      if (cursor && offset > 0) cursor = await cursor.advance(offset);
      for (; cursor && page.length < limit; cursor = await cursor.continue())
        page.push(cursor.value);
      return page;
    },
    load: async (id) => (await open()).get('sessions', id),
    async save(id, saved) {
      const { title, createdAt, updatedAt = Date.now(), activity } = saved;
      const transaction = (await open()).transaction(tables, 'readwrite');
      await Promise.all([
        transaction.objectStore('entries').put({ id, title, createdAt, updatedAt, activity }),
        transaction.objectStore('texts').put(textOf(saved), id),
        transaction.objectStore('sessions').put(saved, id),
        transaction.done,
      ]);
    },
    async remove(id) {
      const transaction = (await open()).transaction(tables, 'readwrite');
      const deleted = tables.map((table) => transaction.objectStore(table).delete(id));
      // A page that is closing would not last until the transaction committed by itself.
      transaction.commit();
      await Promise.all([...deleted, transaction.done]);
    },
  };
}
