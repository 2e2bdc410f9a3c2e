import type { Database } from 'libsql';

/** "LVTN", so that another program's database is never taken for ours. */
export const applicationId = 0x4c56544e;

/** Entry N takes a database from version N to N + 1. Released entries never change. */
export const migrations: readonly string[] = [
  `CREATE TABLE sessions (
     id TEXT PRIMARY KEY,
     updated_at INTEGER NOT NULL,
     is_loop INTEGER NOT NULL,
     folded_title TEXT NOT NULL,
     summary TEXT NOT NULL
   );
   CREATE INDEX sessions_by_use ON sessions (updated_at DESC, id);
   CREATE TABLE events (
     session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
     epoch INTEGER NOT NULL,
     seq INTEGER NOT NULL,
     event TEXT NOT NULL,
     PRIMARY KEY (session_id, epoch, seq)
   );
   CREATE TABLE search_texts (
     session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
     text TEXT NOT NULL
   );
   CREATE INDEX search_texts_by_session ON search_texts (session_id);
   CREATE TABLE notes (key TEXT PRIMARY KEY, json TEXT NOT NULL);`,
  `CREATE TABLE files (hash TEXT PRIMARY KEY, bytes BLOB NOT NULL);
   CREATE TABLE file_uses (
     session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
     hash TEXT NOT NULL,
     PRIMARY KEY (session_id, hash)
   ) WITHOUT ROWID;
   CREATE INDEX file_uses_by_hash ON file_uses (hash);
   CREATE TRIGGER free_unused_file AFTER DELETE ON file_uses
   WHEN NOT EXISTS (SELECT 1 FROM file_uses WHERE hash = OLD.hash)
   BEGIN DELETE FROM files WHERE hash = OLD.hash; END;`,
];

export function readPragma(database: Database, name: string): unknown {
  return (database.prepare(`PRAGMA ${name}`).raw().get() as unknown[])[0];
}

export function inTransaction<Result>(database: Database, work: () => Result): Result {
  database.exec('BEGIN IMMEDIATE');
  try {
    const result = work();
    database.exec('COMMIT');
    return result;
  } catch (error) {
    // After some errors, such as a full disk, SQLite has rolled back by itself.
    if (database.inTransaction) database.exec('ROLLBACK');
    throw error;
  }
}

/** Applies the steps that a database lacks: all of them, or none. */
export function migrate(database: Database, steps: readonly string[] = migrations): void {
  const version = Number(readPragma(database, 'user_version'));
  if (version >= steps.length) return;
  inTransaction(database, () => {
    for (const step of steps.slice(version)) database.exec(step);
    database.exec(
      `PRAGMA application_id = ${applicationId}; PRAGMA user_version = ${steps.length}`,
    );
  });
}
