// Keeps the prompts that a host has not accepted in the browser, so that closing the tab loses none.
// Each is noted in localStorage, which a page that is closing can still write. One that is too large
// for that goes to IndexedDB, and its note then only tells the user of it if that write was lost.
import { openDB, type IDBPDatabase } from 'idb';
import type { Prompt, Session } from '#core';
import { keysFrom, recall, remember } from './browser-storage.js';

interface Kept {
  readonly prompt: Prompt;
  readonly at: number;
  /** This is only the note of a prompt in IndexedDB. It has no files, and the start of the text. */
  readonly isNote?: boolean;
}

export interface KeepUnsentOptions {
  /** What they are kept under. By default, the session's id. */
  readonly key?: string;
  /** Gets the text of a prompt whose files the browser did not keep. It is not sent without them. */
  readonly onLost?: (text: string) => void;
}

const longestNote = 100_000;

async function inDatabase<Result>(
  work: (database: IDBPDatabase) => Promise<Result>,
): Promise<Result> {
  // Opened for each use, so that it never holds up a newer version in another tab.
  const database = await openDB('liveturn-unsent', 1, {
    upgrade: (fresh) => void fresh.createObjectStore('prompts'),
  });
  return work(database).finally(() => database.close());
}

const isKept = (value: unknown): value is Kept =>
  typeof (value as Kept | undefined)?.prompt?.id === 'string';

/** Resolves once the whole prompt is stored, and rejects if the browser refuses it. */
async function keep(key: string, kept: Kept): Promise<void> {
  const { id, text } = kept.prompt;
  if (JSON.stringify(kept).length <= longestNote && remember('localStorage', key, kept)) return;
  const note: Kept = {
    prompt: { id, text: text.slice(0, longestNote) },
    at: kept.at,
    isNote: true,
  };
  remember('localStorage', key, note);
  await inDatabase((database) => database.put('prompts', kept, key));
}

function forget(key: string): void {
  const note = recall('localStorage', key);
  remember('localStorage', key, undefined);
  if (isKept(note) && !note.isNote) return;
  inDatabase((database) => database.delete('prompts', key)).catch(() => undefined);
}

/** What earlier visits left, oldest first. */
async function leftUnder(start: string): Promise<Kept[]> {
  const notes = keysFrom('localStorage', start).map((key) => recall('localStorage', key));
  const large = await inDatabase((database) =>
    database.getAll('prompts', IDBKeyRange.bound(start, `${start}\uffff`)),
  ).catch(() => []);
  const byId = new Map([...notes, ...large].filter(isKept).map((kept) => [kept.prompt.id, kept]));
  return [...byId.values()].sort((a, b) => a.at - b.at);
}

/**
 * Stores a session's unsent prompts until the returned function is called, and sends those that an
 * earlier visit left. Leaving the page asks first while one is not stored. A prompt's id makes
 * sending it twice harmless.
 */
export function keepUnsent(session: Session, options: KeepUnsentOptions = {}): () => void {
  const start = `unsent:${options.key ?? session.id}/`;
  const kept = new Set<string>();
  const atRisk = new Set<string>();
  /** The user has stopped these on their way, so no later visit may send them. */
  const stopped = new WeakSet<object>();
  const ended = new AbortController();
  let lastAt = 0;

  const left = leftUnder(start);
  const unsubscribe = session.subscribe(({ unsent, stopping }) => {
    const ids = new Set<string>();
    for (const entry of unsent) {
      const { prompt, error } = entry;
      if (stopping && error !== undefined) stopped.add(entry);
      if (stopped.has(entry)) continue;
      ids.add(prompt.id);
      if (kept.has(prompt.id)) continue;
      kept.add(prompt.id);
      atRisk.add(prompt.id);
      lastAt = Math.max(lastAt + 1, Date.now());
      keep(start + prompt.id, { prompt, at: lastAt }).then(
        () => atRisk.delete(prompt.id),
        (cause: unknown) => console.warn('liveturn: an unsent prompt could not be stored.', cause),
      );
    }
    for (const id of kept) {
      if (ids.has(id)) continue;
      kept.delete(id);
      atRisk.delete(id);
      forget(start + id);
    }
  });
  window.addEventListener('beforeunload', (event) => atRisk.size > 0 && event.preventDefault(), {
    signal: ended.signal,
  });

  void left.then((entries) => {
    for (const { prompt, isNote } of ended.signal.aborted ? [] : entries) {
      if (kept.has(prompt.id)) continue;
      if (!isNote) {
        void session.send(prompt);
        continue;
      }
      forget(start + prompt.id);
      options.onLost?.(prompt.text);
    }
  });
  return () => {
    ended.abort();
    unsubscribe();
  };
}
