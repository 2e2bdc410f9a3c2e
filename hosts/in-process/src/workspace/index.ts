import { openDB, type DBSchema, type IDBPDatabase, type IDBPObjectStore } from 'idb';
import { memoryWorkspace, normalizePath, type FileWrite, type Workspace } from '#patch';

const version = 1;

interface Tables extends DBSchema {
  /** Each text, by its path. */
  files: { key: string; value: string };
}
type Files<Mode extends IDBTransactionMode> = IDBPObjectStore<Tables, ['files'], 'files', Mode>;

/** Opens a workspace kept in IndexedDB. The seed files are stored only when it is first made. */
export async function openBrowserWorkspace(
  name: string,
  seedFiles: Readonly<Record<string, string>> = {},
): Promise<Workspace> {
  const seeds = Object.entries(seedFiles).map(([path, text]) => ({
    path: normalizePath(path),
    text,
  }));
  const database: IDBPDatabase<Tables> = await openDB<Tables>(name, version, {
    upgrade(opened) {
      const files = opened.createObjectStore('files');
      // If one fails, so does the opening.
      void Promise.allSettled(seeds.map(({ path, text }) => files.put(text, path)));
    },
    // Holding on would block a newer version in another tab.
    blocking: () => database.close(),
  }).catch((cause: DOMException) => {
    const why = cause.name === 'VersionError' ? 'a newer liveturn made it.' : cause.message;
    throw new Error(`The workspace "${name}" cannot be opened: ${why}`, { cause });
  });

  return {
    list: async (folder) => (await load(database.transaction('files').store, [])).list(folder),
    read: async (path) => (await load(database.transaction('files').store, [path])).read(path),
    write: async (changes) =>
      write(database.transaction('files', 'readwrite', { durability: 'strict' }).store, changes),
  };
}

/** One transaction checks and writes, so it is all or nothing, also against other tabs. */
async function write(files: Files<'readwrite'>, changes: readonly FileWrite[]): Promise<void> {
  const paths = changes.map(({ path }) => path);
  await (await load(files, paths)).write(changes);
  const writes = changes.map(({ path, after }) =>
    after === null ? files.delete(normalizePath(path)) : files.put(after, normalizePath(path)),
  );
  await Promise.all([...writes, files.transaction.done]).catch((cause: DOMException) => {
    const { message } = files.transaction.error ?? cause;
    throw new Error(`The browser could not store ${paths.join(', ')}: ${message}`, { cause });
  });
}

/** A copy in memory, which knows the rules. It has every name, but only the texts asked for. */
async function load(
  files: Files<'readonly' | 'readwrite'>,
  wanted: string[],
): Promise<ReturnType<typeof memoryWorkspace>> {
  const paths = new Set(wanted.map(normalizePath));
  const entries = (await files.getAllKeys()).map(async (path) => [
    path,
    paths.has(path) ? await files.get(path) : '',
  ]);
  return memoryWorkspace(Object.fromEntries(await Promise.all(entries)));
}
