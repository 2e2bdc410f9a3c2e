import { copyFileSync, readFileSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';
import { expect } from 'chai';
import Database from 'libsql';
import { say, textOf } from '#core/testing/manual-runner.js';
import { temporaryFolder } from '../../../../test/support/loopback.js';
import { storeContract } from '../../../../test/support/store-contract.js';
import { refusal, until } from '../../../../test/support/until.js';
import { embedDaemon } from '../testing/embedded.js';
import { migrate, migrations, readPragma } from './migrations.js';
import { openDatabase } from './open-database.js';
import { Queries } from './queries.js';
import { openSqliteStore } from './sqlite-store.js';

function folderWithVersion1() {
  const folder = temporaryFolder();
  const file = path.join(folder, 'liveturn.db');
  copyFileSync(new URL('./fixtures/version-1.db', import.meta.url), file);
  return { folder, file };
}

describe('the SQLite store', () => {
  storeContract(it, async () => ({ store: await openSqliteStore(temporaryFolder()) }));

  it('opens a version 1 database whole', async (test) => {
    const { daemon } = await embedDaemon(test, folderWithVersion1());
    const { messages, shelved, patches, info } = await daemon.sessions.read('tour');
    expect(messages.map((message) => message.outcome ?? textOf(message))).to.deep.equal([
      'Take the tour',
      'done',
      'Fail halfway',
      'failed',
    ]);
    expect(messages[1].parts.map(({ type }) => type)).to.include.members([
      'thinking',
      'tool',
      'text',
    ]);
    expect([shelved.length, patches[0].status, info.title]).to.deep.equal([
      1,
      'applied',
      'Take the tour',
    ]);
    expect(
      (await daemon.sessions.list({ search: 'whole CENTS' })).map(({ id }) => id),
    ).to.deep.equal(['tour']);
  });

  it('migrates by all of the missing steps, or by none', () => {
    const database = new Database(folderWithVersion1().file);
    const addColumn = 'ALTER TABLE sessions ADD COLUMN pinned INTEGER NOT NULL DEFAULT 0';
    expect(() => migrate(database, [...migrations, addColumn, 'NOT SQL'])).to.throw();
    expect(readPragma(database, 'user_version')).to.equal(1);
    migrate(database, [...migrations, addColumn]);
    expect(readPragma(database, 'user_version')).to.equal(migrations.length + 1);
    expect(database.prepare('SELECT id, pinned FROM sessions').raw().all()).to.deep.equal([
      ['tour', 0],
    ]);
  });

  const spoilers = {
    'a newer liveturn': (bytes) => (bytes.writeUInt32BE(99, 60), bytes),
    'not a liveturn database': (bytes) => (bytes.writeUInt32BE(7, 68), bytes),
    'is damaged (': (bytes) => bytes.fill(0xff, 4096, 4096 * 6),
    'is damaged': (bytes) => bytes.subarray(0, 10_000),
    damaged: () => Buffer.from('These are my shopping notes, and no database.'),
  };
  for (const [cause, spoil] of Object.entries(spoilers)) {
    it(`refuses a file with "${cause}", and leaves it untouched`, () => {
      const { folder, file } = folderWithVersion1();
      const spoiled = spoil(readFileSync(file));
      writeFileSync(file, spoiled);
      expect(() => openDatabase(folder)).to.throw(cause);
      expect(readFileSync(file).equals(spoiled)).to.equal(true);
      expect(readdirSync(folder).filter((name) => name.startsWith('liveturn'))).to.deep.equal([
        'liveturn.db',
      ]);
    });
  }

  it('lets one daemon at a time use a folder, which only its owner can read', async () => {
    const folder = path.join(temporaryFolder(), 'a folder?#é');
    const first = await openSqliteStore(folder);
    expect((await refusal(openSqliteStore(folder))).message).to.include('Another liveturn daemon');
    await first.close();
    await (await openSqliteStore(folder)).close();
    if (process.platform !== 'win32')
      expect(statSync(path.join(folder, 'liveturn.db')).mode & 0o077).to.equal(0);
  });

  it('reports a locked database while the stream goes on, and stores it all afterwards', async (test) => {
    const { folder, join, run, request, close } = await embedDaemon(test);
    const { session, now } = await join();
    await session.send('Go');
    const { output } = await run(0);
    const rival = new Database(path.join(folder, 'liveturn.db'));
    rival.exec('PRAGMA busy_timeout = 10000; BEGIN IMMEDIATE');
    output.next(say('One '));
    await until(() => /locked/.test(session.state.problem ?? ''));
    output.next(say('two'));
    await until(() => textOf(now().live) === 'One two');
    expect((await request('GET', '/health')).status).to.equal(503);
    rival.exec('ROLLBACK');
    output.complete();
    await until(() => !session.state.problem && !now().run);
    await close();

    const restarted = await embedDaemon(test, { folder });
    expect((await restarted.daemon.sessions.read('s')).messages).to.deep.equal(now().messages);
    const deltas = rival
      .prepare("SELECT count(*) FROM events WHERE event LIKE '%message.delta%'")
      .raw()
      .get();
    expect(deltas, 'a finished run is compacted').to.deep.equal([1]);
  });

  it('fails a write on a full disk, and takes it once there is room', () => {
    const { database, close } = openDatabase(temporaryFolder());
    const queries = new Queries(database);
    const summary = { id: 'a', createdAt: 1, updatedAt: 1, activity: 'idle' } as const;
    const events = [{ ...say('x'.repeat(500_000)), epoch: 1, seq: 1 }];
    const write = JSON.stringify([{ summary, from: { epoch: 1, seq: 1 }, events, searchText: '' }]);
    queries.create(summary);
    database.exec('PRAGMA max_page_count = 30');
    expect(() => queries.write(write)).to.throw('full');
    database.exec('PRAGMA max_page_count = 100000');
    expect(queries.write(write)).to.deep.equal([]);
    expect(JSON.parse(queries.readLog('a').json)).to.deep.equal(events);
    close();
  });
});
