import { closeSync, existsSync, mkdirSync, openSync, statSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import Database from 'libsql';
import { describeError } from '#core';
import { applicationId, migrate, migrations, readPragma } from './migrations.js';

const busyMs = 1000;

/** SQLite's own lock serves, because the system lets go of it however the process dies. */
function lockFolder(folder: string): Database.Database {
  const lock = new Database(path.join(folder, 'daemon.lock'));
  try {
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    return lock;
  } catch (cause) {
    lock.close();
    if (!/locked|busy/i.test(describeError(cause).message)) throw cause;
    throw new Error(
      `Another liveturn daemon is using ${folder}. Stop it, or choose another folder with --data.`,
      { cause },
    );
  }
}

/** Why an existing file must not be used, if there is a reason. It is only read. */
function findObjection(file: string): string | undefined {
  let database: Database.Database | undefined;
  try {
    // Without a write-ahead log to read, "immutable" keeps SQLite from making files beside it.
    const mode = existsSync(`${file}-wal`) ? 'mode=ro' : 'immutable=1';
    database = new Database(`${pathToFileURL(file).href}?${mode}`);
    database.exec(`PRAGMA busy_timeout = ${busyMs}`);
    const version = Number(readPragma(database, 'user_version'));
    const isEmpty = version === 0 && readPragma(database, 'schema_version') === 0;
    if (!isEmpty && readPragma(database, 'application_id') !== applicationId) {
      return 'is not a liveturn database. Choose another folder with --data.';
    }
    if (version > migrations.length) {
      return `was written by a newer liveturn (format ${version}; this one reads up to ${migrations.length}). Upgrade liveturn.`;
    }
    const verdict = readPragma(database, 'quick_check(1)');
    if (verdict !== 'ok') throw new Error(String(verdict).replace(/\s+/g, ' '));
    return undefined;
  } catch (error) {
    const { message } = describeError(error);
    if (/locked|busy/i.test(message)) return 'is locked by another program.';
    return `is damaged (${message}). Restore it from a backup, or move it away to start afresh.`;
  } finally {
    database?.close();
  }
}

export interface OpenDatabase {
  readonly database: Database.Database;
  close(): void;
}

/** Opens a data folder's database for this process alone, creating or migrating it as needed. */
export function openDatabase(folder: string): OpenDatabase {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const lock = lockFolder(folder);
  try {
    const file = path.resolve(folder, 'liveturn.db');
    if (!existsSync(file)) closeSync(openSync(file, 'a', 0o600));
    const objection = statSync(file).size > 0 && findObjection(file);
    if (objection) throw new Error(`${file} ${objection} The file was not changed.`);
    const database = new Database(file);
    // A full sync makes an acknowledged prompt survive a power cut, and not only a crash. On macOS
    // that takes fullfsync. Vacuuming can only be chosen for a file that is still empty.
    database.exec(`PRAGMA busy_timeout = ${busyMs}; PRAGMA auto_vacuum = INCREMENTAL;
      PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
      PRAGMA foreign_keys = ON`);
    migrate(database);
    return {
      database,
      close() {
        // This leaves all the data in one file, fit to be copied.
        database.exec('PRAGMA wal_checkpoint(TRUNCATE)');
        database.close();
        lock.close();
      },
    };
  } catch (error) {
    lock.close();
    throw error;
  }
}
