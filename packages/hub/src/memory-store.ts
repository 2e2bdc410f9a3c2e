import { hasSeen, type SessionSummary, type StampedEvent } from '#core';
import { listSessions, type SessionWrite, type Store } from './store.js';

interface Kept {
  summary: SessionSummary;
  readonly events: StampedEvent[];
  readonly texts: string[];
  readonly hashes: Set<string>;
}

/**
 * Keeps sessions in memory, for tests and for hosts that need not outlive their process. Closing
 * it forgets nothing, so a second hub can take it over.
 */
export function memoryStore(): Store {
  const sessions = new Map<string, Kept>();
  const notes = new Map<string, string>();
  const files = new Map<string, { readonly bytes: Uint8Array; users: number }>();

  function writeOne({ summary, from, events, searchText }: SessionWrite): boolean {
    const kept = sessions.get(summary.id);
    if (!kept) return false;
    kept.summary = summary;
    kept.events.length = kept.events.findLastIndex((event) => !hasSeen(event, from)) + 1;
    for (const event of events) kept.events.push(event);
    if (searchText) kept.texts.push(searchText);
    return true;
  }

  return {
    async create(summary) {
      const kept = sessions.get(summary.id) ?? {
        summary,
        events: [],
        texts: [],
        hashes: new Set(),
      };
      sessions.set(summary.id, kept);
      return kept.summary;
    },
    get: async (id) => sessions.get(id)?.summary,
    list(query) {
      const all = Array.from(sessions.values(), ({ summary }) => summary);
      return listSessions(all, query, (id) => sessions.get(id)?.texts ?? []);
    },
    readLog: async (id) => ({ events: [...(sessions.get(id)?.events ?? [])] }),
    write: async (writes) =>
      writes.filter((write) => !writeOne(write)).map(({ summary }) => summary.id),
    async remove(id) {
      for (const hash of sessions.get(id)?.hashes ?? []) {
        const file = files.get(hash);
        if (file && --file.users === 0) files.delete(hash);
      }
      sessions.delete(id);
    },
    async writeFiles(added) {
      for (const { sessionId, hash, bytes } of added) {
        const hashes = sessions.get(sessionId)?.hashes;
        if (!hashes || hashes.has(hash)) continue;
        hashes.add(hash);
        const file = files.get(hash) ?? { bytes, users: 0 };
        file.users++;
        files.set(hash, file);
      }
    },
    readFile: async (id, hash) =>
      sessions.get(id)?.hashes.has(hash) ? files.get(hash)?.bytes : undefined,
    readNote: async (key) => notes.get(key),
    writeNote: async (key, text) => void notes.set(key, text),
    close: async () => undefined,
  };
}
