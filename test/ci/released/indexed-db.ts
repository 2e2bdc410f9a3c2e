// Both functions run in a page.

export async function dumpIndexedDb() {
  const databases = [];
  for (const { name, version } of await indexedDB.databases()) {
    const opening = indexedDB.open(name);
    await new Promise((resolve) => (opening.onsuccess = resolve));
    const stores = [];
    for (const storeName of opening.result.objectStoreNames) {
      const store = opening.result.transaction(storeName).objectStore(storeName);
      const indexes = [...store.indexNames]
        .map((index) => store.index(index))
        .map(({ name, keyPath, unique, multiEntry }) => ({ name, keyPath, unique, multiEntry }));
      const [keys, values] = [store.getAllKeys(), store.getAll()];
      await new Promise((resolve) => (values.onsuccess = resolve));
      const rows = keys.result.map((key, index) => [key, values.result[index]]);
      const { keyPath, autoIncrement } = store;
      stores.push({ name: storeName, keyPath, autoIncrement, indexes, rows });
    }
    databases.push({ name, version, stores });
  }
  return databases;
}

export async function restoreIndexedDb(databases) {
  for (const { name, version, stores } of databases) {
    const opening = indexedDB.open(name, version);
    opening.onupgradeneeded = () => {
      for (const { name, keyPath, autoIncrement, indexes, rows } of stores) {
        const store = opening.result.createObjectStore(name, { keyPath, autoIncrement });
        for (const index of indexes) store.createIndex(index.name, index.keyPath, index);
        for (const [key, value] of rows) store.put(value, keyPath ? undefined : key);
      }
    };
    await new Promise((onsuccess, onerror) => Object.assign(opening, { onsuccess, onerror }));
    opening.result.close();
  }
}
