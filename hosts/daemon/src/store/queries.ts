import type { Database, Statement } from 'libsql';
import type { SessionSummary } from '#core';
import { foldForSearch, type SessionWrite, type StoreQuery } from '#agent';
import type { StoredFile } from '#hub';
import { inTransaction } from './migrations.js';

/** libsql aborts the process when it is given a value of any other type. */
type Value = string | number | null | Buffer;

const pageRows = 300;
const pageLength = 256 * 1024;

/** The store's work in SQL. It blocks, so it runs in a worker thread. */
export class Queries {
  readonly #database: Database;
  readonly #statements = new Map<string, Statement>();

  constructor(database: Database) {
    this.#database = database;
  }

  create(summary: SessionSummary): SessionSummary | undefined {
    this.#run(
      'INSERT OR IGNORE INTO sessions (updated_at, is_loop, folded_title, summary, id) VALUES (?, ?, ?, ?, ?)',
      columnsOf(summary),
    );
    return this.get(summary.id);
  }

  get(id: string): SessionSummary | undefined {
    return this.#json<SessionSummary>('SELECT summary FROM sessions WHERE id = ?', [id])[0];
  }

  list({ search = '', loops, waiting, limit, offset }: StoreQuery): SessionSummary[] {
    return this.#json(
      `SELECT summary FROM sessions
       WHERE (?1 IS NULL OR is_loop = ?1) AND (?2 = '' OR instr(folded_title, ?2) OR EXISTS (
         SELECT 1 FROM search_texts WHERE session_id = id AND instr(text, ?2)))
       AND (?5 = 0 OR summary ->> 'activity' = 'waiting' OR summary ->> 'queued' OR summary ->> 'hasPendingPatch')
       ORDER BY updated_at DESC, id LIMIT ?3 OFFSET ?4`,
      [loops === undefined ? null : Number(loops), search, limit, offset, Number(!!waiting)],
    );
  }

  /** The events stay JSON, which crosses to the main thread faster than objects do. */
  readLog(id: string, position = '0-0'): { json: string; next?: string } {
    const rows = this.#rows<[number, number, string]>(
      'SELECT epoch, seq, event FROM events WHERE session_id = ? AND (epoch, seq) > (?, ?) ORDER BY epoch, seq LIMIT ?',
      [id, ...position.split('-').map(Number), pageRows],
    );
    const events: string[] = [];
    let length = 0;
    for (const [epoch, seq, event] of rows) {
      events.push(event);
      length += event.length;
      if (length > pageLength || events.length === pageRows) {
        return { json: `[${events.join()}]`, next: `${epoch}-${seq}` };
      }
    }
    return { json: `[${events.join()}]` };
  }

  write(json: string): string[] {
    const writes: SessionWrite[] = JSON.parse(json);
    return inTransaction(this.#database, () =>
      writes.filter((write) => !this.#writeOne(write)).map(({ summary }) => summary.id),
    );
  }

  remove(id: string): void {
    this.#run('DELETE FROM sessions WHERE id = ?', [id]);
    // Gives the space back to the disk.
    this.#database.exec('PRAGMA incremental_vacuum');
  }

  writeFiles(files: readonly StoredFile[]): void {
    inTransaction(this.#database, () => {
      for (const { sessionId, hash, bytes } of files) {
        const use = 'INSERT OR IGNORE INTO file_uses SELECT id, ? FROM sessions WHERE id = ?';
        if (this.#run(use, [hash, sessionId]) === 0) continue;
        const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
        this.#run('INSERT OR IGNORE INTO files VALUES (?, ?)', [hash, buffer]);
      }
    });
  }

  readFile(sessionId: string, hash: string): Uint8Array | undefined {
    const [row] = this.#rows<[ArrayBuffer]>(
      'SELECT bytes FROM file_uses JOIN files USING (hash) WHERE session_id = ? AND hash = ?',
      [sessionId, hash],
    );
    return row && new Uint8Array(row[0]);
  }

  readNote(key: string): string | undefined {
    return this.#json<string>('SELECT json FROM notes WHERE key = ?', [key])[0];
  }

  writeNote(key: string, text: string): void {
    // As JSON, because libsql cuts plain text at a NUL.
    this.#run('INSERT OR REPLACE INTO notes VALUES (?, ?)', [key, JSON.stringify(text)]);
  }

  #writeOne({ summary, from, events, searchText }: SessionWrite): boolean {
    const { id } = summary;
    const update =
      'UPDATE sessions SET updated_at = ?, is_loop = ?, folded_title = ?, summary = ? WHERE id = ?';
    if (this.#run(update, columnsOf(summary)) === 0) return false;
    this.#run('DELETE FROM events WHERE session_id = ? AND (epoch, seq) >= (?, ?)', [
      id,
      from.epoch,
      from.seq,
    ]);
    for (const event of events) {
      this.#run('INSERT INTO events VALUES (?, ?, ?, ?)', [
        id,
        event.epoch,
        event.seq,
        JSON.stringify(event),
      ]);
    }
    if (searchText) this.#run('INSERT INTO search_texts VALUES (?, ?)', [id, searchText]);
    return true;
  }

  #use<Result>(
    sql: string,
    values: Value[],
    use: (statement: Statement, values: Value[]) => Result,
  ): Result {
    const statement = this.#statements.get(sql) ?? this.#database.prepare(sql);
    // A statement that failed is left unfinished, so only one that worked is kept.
    this.#statements.delete(sql);
    const result = use(statement, values.map(wellFormed));
    this.#statements.set(sql, statement);
    return result;
  }

  #run(sql: string, values: Value[]): number {
    return this.#use(sql, values, (statement, bound) => statement.run(bound).changes);
  }

  #rows<Row>(sql: string, values: Value[]): Row[] {
    return this.#use(sql, values, (statement, bound) => statement.raw().all(bound) as Row[]);
  }

  #json<Item>(sql: string, values: Value[]): Item[] {
    return this.#rows<[string]>(sql, values).map(([json]) => JSON.parse(json));
  }
}

const loneSurrogate = /\p{Surrogate}/gu;

const wellFormed = (value: Value): Value =>
  typeof value === 'string' ? value.replace(loneSurrogate, '\uFFFD') : value;

function columnsOf(summary: SessionSummary): Value[] {
  const { id, updatedAt, loop, title = '' } = summary;
  return [updatedAt, loop ? 1 : 0, foldForSearch(title), JSON.stringify(summary), id];
}
