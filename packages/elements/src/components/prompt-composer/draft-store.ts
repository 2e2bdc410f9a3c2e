// Keeps drafts across reloads. The text goes to localStorage, which a page that is closing can still
// write. Files are too large for that, and go to IndexedDB. Where storage is denied, a draft lasts
// as long as the page.
import { openDB, type IDBPDatabase } from 'idb';
import { remember } from '../../browser-storage.js';

const keyOf = (name: string, sessionId: string): string =>
  `draft:${JSON.stringify([name, sessionId])}`;

/** Dispatches an event named by a draft's key when its chat is deleted. */
const deletions = new EventTarget();

async function withFiles<Result>(
  work: (database: IDBPDatabase) => Promise<Result>,
): Promise<Result | undefined> {
  try {
    // Opened for each use, so that it never holds up a newer version in another tab.
    const database = await openDB('liveturn-drafts', 1, {
      upgrade: (fresh) => void fresh.createObjectStore('files'),
    });
    return await work(database).finally(() => database.close());
  } catch (error) {
    console.warn("liveturn: a draft's files could not be stored or read.", error);
    return undefined;
  }
}

/** Deletes the draft of a chat, here and in any composer that holds it. */
export function dropDraft(name: string, sessionId: string): void {
  const key = keyOf(name, sessionId);
  deletions.dispatchEvent(new Event(key));
  remember('localStorage', key, undefined);
  void withFiles((database) => database.delete('files', key));
}
