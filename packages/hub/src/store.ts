import type { Cursor, SessionQuery, SessionSummary, StampedEvent } from '#core';
import { mayBeWaiting } from './summary.js';

/** One change to a session's log. Applying it twice is the same as applying it once. */
export interface SessionWrite {
  readonly summary: SessionSummary;
  /** Stored events at or after this position are dropped, and `events` take their place. */
  readonly from: Cursor;
  readonly events: readonly StampedEvent[];
  /** Folded text to add to what a search of this session looks through. */
  readonly searchText: string;
}

export interface LogPage {
  readonly events: readonly StampedEvent[];
  /** Where the next page begins. Absent on the last one. */
  readonly next?: string;
}

/** An attachment or a large result, as one session uses it. */
export interface StoredFile {
  readonly sessionId: string;
  /** The SHA-256 of the bytes, in hexadecimal. */
  readonly hash: string;
  readonly bytes: Uint8Array;
}

/** A query whose search text is folded already, and whose page is decided. */
export type StoreQuery = SessionQuery & { readonly limit: number; readonly offset: number };

/** Where a hub keeps its sessions. */
export interface Store {
  /** Adds a session, unless one has its id. Returns the one that is stored. */
  create(summary: SessionSummary): Promise<SessionSummary>;
  get(id: string): Promise<SessionSummary | undefined>;
  /** The most recently updated come first. Ignoring `waiting` costs only speed. */
  list(query: StoreQuery): Promise<readonly SessionSummary[]>;
  readLog(id: string, position?: string): Promise<LogPage>;
  /** Resolves once durable, with the ids of sessions that are gone or now belong to another. */
  write(writes: readonly SessionWrite[]): Promise<readonly string[]>;
  /** Also frees the files that no other session uses. */
  remove(id: string): Promise<void>;
  /**
   * Keeps each file's bytes once, and notes that its session uses it, unless that session is gone.
   * Resolves once durable. A store without this and `readFile` gets files within its events.
   */
  writeFiles?(files: readonly StoredFile[]): Promise<void>;
  /** Gives nothing unless this session uses the file. */
  readFile?(sessionId: string, hash: string): Promise<Uint8Array | undefined>;
  /** Small texts that belong to no session, such as an agent's scratchpad. */
  readNote(key: string): Promise<string | undefined>;
  writeNote(key: string, text: string): Promise<void>;
  close(): Promise<void>;
}

/** Makes texts equal that differ only in letter case or in how their characters are composed. */
export const foldForSearch = (text: string): string =>
  text.normalize('NFKC').toLowerCase().replaceAll('\0', ' ');

/** Answers a query, for a store with no query language. `textsOf` gives a session's search texts. */
export async function listSessions(
  all: readonly SessionSummary[],
  { search = '', loops, waiting, limit, offset }: StoreQuery,
  textsOf: (id: string) => readonly string[] | Promise<readonly string[]>,
): Promise<SessionSummary[]> {
  const matches = async ({ id, title = '' }: SessionSummary): Promise<boolean> =>
    foldForSearch(title).includes(search) ||
    (await textsOf(id)).some((text) => text.includes(search));
  const found: SessionSummary[] = [];
  for (const session of [...all].sort((a, b) => b.updatedAt - a.updatedAt)) {
    if (found.length >= offset + limit) break;
    const isWanted =
      (loops === undefined || loops === !!session.loop) && (!waiting || mayBeWaiting(session));
    if (isWanted && (await matches(session))) found.push(session);
  }
  return found.slice(offset);
}
