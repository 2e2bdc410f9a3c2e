import { memoryWorkspace, normalizePath, type FileWrite, type Workspace } from '#patch';

const version = 1;
const storeName = 'files';

/** Opens a workspace kept in IndexedDB. The seed files are stored only when it is first made. */
export async function openBrowserWorkspace(
  name: string,
  seedFiles: Readonly<Record<string, string>> = {},
): Promise<Workspace> {
  const database = await openDatabase(name, seedFiles);
  const open = (mode?: IDBTransactionMode): IDBObjectStore =>
    database.transaction(storeName, mode, { durability: 'strict' }).objectStore(storeName);

  return {
    list: async (folder) => (await load(open(), [])).list(folder),
    read: async (path) => (await load(open(), [path])).read(path),
    write: async (changes) => write(open('readwrite'), changes),
  };
}

/** One transaction checks and writes, so it is all or nothing, also against other tabs. */
async function write(store: IDBObjectStore, changes: readonly FileWrite[]): Promise<void> {
  const { transaction } = store;
  const paths = changes.map(({ path }) => path);
  await (await load(store, paths)).write(changes);
  await new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => {
      const cause = transaction.error?.message ?? 'the write was aborted';
      reject(new Error(`The browser could not store ${paths.join(', ')}: ${cause}`));
    };
    for (const { path, after } of changes) {
      if (after === null) store.delete(normalizePath(path));
      else store.put(after, normalizePath(path));
    }
  });
}

/** A copy in memory, which knows the rules. It has every name, but only the texts asked for. */
async function load(
  store: IDBObjectStore,
  wanted: string[],
): Promise<ReturnType<typeof memoryWorkspace>> {
  const paths = new Set(wanted.map(normalizePath));
  const entries = (await settled(store.getAllKeys()))
    .map(String)
    .map(async (path) => [path, paths.has(path) ? await settled(store.get(path)) : '']);
  return memoryWorkspace(Object.fromEntries(await Promise.all(entries)));
}

async function openDatabase(
  name: string,
  seedFiles: Readonly<Record<string, string>>,
): Promise<IDBDatabase> {
  const seeds = Object.entries(seedFiles).map(([path, text]) => ({
    path: normalizePath(path),
    text,
  }));
  const request = indexedDB.open(name, version);
  request.onupgradeneeded = () => {
    const store = request.result.createObjectStore(storeName);
    for (const { path, text } of seeds) store.put(text, path);
  };
  const database = await settled(request).catch((cause: DOMException) => {
    const why = cause.name === 'VersionError' ? 'a newer liveturn made it.' : cause.message;
    throw new Error(`The workspace "${name}" cannot be opened: ${why}`, { cause });
  });
  // Holding on would block a newer version in another tab.
  database.onversionchange = () => database.close();
  return database;
}

function settled<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}
