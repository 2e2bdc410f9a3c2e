import { hasSeen, type SessionSummary, type StampedEvent } from '#core';
import { listSessions, type SessionWrite, type Store } from './store.js';

interface Kept {
  summary: SessionSummary;
  readonly events: StampedEvent[];
  readonly texts: string[];
}

/**
 * Keeps sessions in memory, for tests and for hosts that need not outlive their process. Closing
 * it forgets nothing, so a second hub can take it over.
 */
export function memoryStore(): Store {
  const sessions = new Map<string, Kept>();
  const notes = new Map<string, string>();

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
      const kept = sessions.get(summary.id) ?? { summary, events: [], texts: [] };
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
    remove: async (id) => void sessions.delete(id),
    readNote: async (key) => notes.get(key),
    writeNote: async (key, text) => void notes.set(key, text),
    close: async () => undefined,
  };
}
