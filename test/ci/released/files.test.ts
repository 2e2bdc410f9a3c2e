// The release kept files within its log and sent them within its frames.
import { createClient } from '@redis/client';
import { expect } from 'chai';
import Database from 'libsql';
import { attachDaemon, openRedisStore, openSqliteStore } from 'liveturn/daemon';
import { createEngine } from 'liveturn';
import { createHub, memoryStore } from 'liveturn/hub';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync } from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';
import { WebSocket } from 'ws';
import { root } from '../../../scripts/lib/project.mjs';
import { launchBrowser } from '../../support/browser.js';
import { serveOnLoopback, temporaryFolder } from '../../support/loopback.js';
import { needsRedis, startRedis } from '../../support/redis-server.js';
import { until } from '../../support/until.js';
import { openWorkbench } from '../../support/workbench-page.js';
import * as released from './fixtures/cc690ce/client.js';
import { restoreIndexedDb } from './indexed-db.js';
import {
  expectIncludes,
  exportFrom,
  fixture,
  fixturePath,
  replyTo,
  serveFolder,
} from './support.js';

const image = (fill: number, bytes: number) => ({
  url: `data:image/png;base64,${Buffer.alloc(bytes, fill).toString('base64')}`,
  mediaType: 'image/png',
});

it('the released client sends a file, and gets files and results written out', async (test) => {
  const site = await serveOnLoopback((_, response) => response.end());
  const [sent, shot, output] = [image(1, 300_000), image(2, 300_000), 'A line.\n'.repeat(20_000)];
  const runner = () => [
    { type: 'tool.start', callId: 'a', name: 'read' },
    { type: 'tool.end', callId: 'a', output },
    { type: 'file', ...shot },
  ];
  const token = 'token-for-this-test';
  const daemon = await attachDaemon(site.server, { token, runner, store: memoryStore(), log() {} });
  test.after(() => daemon.close().finally(site.close));
  const join = () => {
    const host = released.daemonHost(site.url, { WebSocket, token, sessionId: 's' });
    test.after(() => host.close());
    return released.createSession({ host });
  };
  const live = join();
  await replyTo(live, { text: 'Look', files: [sent] });
  for (const session of [live, join()]) {
    await until(() => session.state.conversation.cursor);
    const [prompt, reply] = session.state.conversation.messages;
    const got = [prompt.parts[0].url, reply.parts[0].output, reply.parts[1].url];
    expect(got.map((value, at) => value === [sent.url, output, shot.url][at])).to.eql([
      true,
      true,
      true,
    ]);
  }
});

describe('moving files out of a released log survives a kill', () => {
  // More than one write of files can carry.
  const images = [1, 2, 3, 4].map((fill) => image(fill, 6_000_000));
  const events = images.map((file, index) => ({
    type: 'message.added',
    message: { id: `image-${index}`, role: 'user', parts: [{ type: 'file', id: '0', ...file }] },
    epoch: 9e12,
    seq: index + 1,
    time: 1,
  }));

  const opening = `
    import { createEngine } from 'liveturn';
    import { createHub } from 'liveturn/hub';
    import { openRedisStore, openSqliteStore } from 'liveturn/daemon';
    const factory = (session) => createEngine({ ...session, runner: () => [] });
    const [place, fatalStep, delay] = process.argv.slice(1);`;

  /** Dies so many milliseconds into one of its steps, or at the end of that step. */
  const onSqlite = `${opening}
    let steps = 0;
    const die = () => process.kill(process.pid, 'SIGKILL');
    const step = (work) => async (...args) => {
      if (++steps !== Number(fatalStep)) return work(...args);
      setTimeout(die, Number(delay));
      return work(...args).then(die);
    };
    const store = await step(openSqliteStore)(place);
    for (const name of ['writeFiles', 'write']) store[name] = step(store[name]);
    await createHub({ store, createEngine: factory }).read('tour', { references: true });`;

  const onRedis = `${opening}
    const hub = await (await openRedisStore(place)).createHub(factory);
    await hub.read('tour', { references: true });`;

  function start(test, script: string, ...args) {
    const child = spawn(
      process.execPath,
      ['--input-type=module', '-e', script, ...args.map(String)],
      {
        cwd: root,
        stdio: ['ignore', 'ignore', 'inherit'],
      },
    );
    test.after(() => child.kill('SIGKILL'));
    return { child, signal: once(child, 'close').then(([, signal]) => signal) };
  }

  async function expectWhole(store, before) {
    const factory = (session) => createEngine({ ...session, runner: () => [] });
    const hub = await (store.createHub?.(factory) ?? createHub({ store, createEngine: factory }));
    try {
      const { messages, patches } = await hub.read('tour');
      expectIncludes(
        { messages: messages.slice(0, -4), patches },
        { messages: before.messages, patches: before.patches },
      );
      expect(messages.slice(-4).map(({ parts }, at) => parts[0].url === images[at].url)).to.eql([
        true,
        true,
        true,
        true,
      ]);
      expect((await hub.list({ search: 'scratchpad' })).map(({ id }) => id)).to.eql(['tour']);
      await hub.close();
      expect(JSON.stringify(await store.readLog('tour')).length).to.be.below(200_000);
    } finally {
      await hub.close().finally(() => store.close());
    }
  }

  // Its steps: opening the store, each of two writes of files, and the write of the new log.
  const kills = [
    [1, 60],
    [1, 60_000],
    [2, 30],
    [3, 0],
    [3, 60_000],
    [4, 1],
    [4, 60_000],
  ];

  it('in SQLite', async (test) => {
    const original = path.join(temporaryFolder(), 'liveturn.db');
    copyFileSync(fixturePath('liveturn.db'), original);
    const database = new Database(original);
    for (const event of events)
      database
        .prepare("INSERT INTO events VALUES ('tour', ?, ?, ?)")
        .run([event.epoch, event.seq, JSON.stringify(event)]);
    database.exec('PRAGMA wal_checkpoint(TRUNCATE)');
    database.close();
    for (const [step, delay] of kills) {
      const folder = temporaryFolder();
      copyFileSync(original, path.join(folder, 'liveturn.db'));
      expect(await start(test, onSqlite, folder, step, delay).signal).to.equal('SIGKILL');
      await expectWhole(
        await openSqliteStore(folder),
        fixture('sqlite.read.json').conversations.tour,
      );
    }
  });

  it('in IndexedDB', async (test) => {
    const [browser, site] = [
      await launchBrowser(),
      await serveFolder(path.join(root, 'dist/in-process')),
    ];
    test.after(() => (site.close(), browser.close()));
    const context = await browser.newContext();
    const blank = await context.newPage();
    await blank.goto(`${site.url}/blank`);
    const databases = fixture('indexed-db.json');
    const tables = databases.find(({ name }) => name === 'liveturn-sessions').stores;
    const rowsOf = (table) => tables.find(({ name }) => name === table).rows;
    const [id] = rowsOf('sessions').find(([, { title }]) => title.startsWith('Take the tour'));
    rowsOf('events').push(...events.map((event) => [[id, event.epoch, event.seq], event]));
    await blank.evaluate(`(${restoreIndexedDb})(${JSON.stringify(databases)})`);

    const count = (table) =>
      blank.evaluate(`new Promise((resolve) => {
        indexedDB.open('liveturn-sessions').onsuccess = ({ target: { result } }) => {
          const counting = result.transaction('${table}').objectStore('${table}').count();
          counting.onsuccess = () => (result.close(), resolve(counting.result));
        };
      })`);
    async function openTour() {
      const { page } = await openWorkbench(context, site.url);
      await page
        .getByRole('navigation')
        .getByRole('button', { name: /^Take the tour/ })
        .click();
      return page;
    }
    // Closing the only tab ends its worker at once.
    for (const files of [0, 1, 4]) {
      const page = await openTour();
      await until(async () => (await count('files')) >= files);
      await page.close();
    }
    const { messages } = await exportFrom(await openTour());
    expectIncludes(messages.slice(0, -4), fixture('export.json').messages);
    expect(messages.slice(-4).map(({ parts }, at) => parts[0].url === images[at].url)).to.eql([
      true,
      true,
      true,
      true,
    ]);
    await until(async () => (await count('events')) < rowsOf('events').length / 2);
  });

  it('in Redis', needsRedis, async (test) => {
    const server = await startRedis();
    const redis = await createClient({ url: server.url }).connect();
    test.after(() => (redis.destroy(), server.stop()));
    const hasFiles = (count) => async () => (await redis.sCard('liveturn:files:tour')) >= count;
    const moments = [
      async () => (await redis.get('liveturn:format')) === '2',
      hasFiles(1),
      hasFiles(4),
      async () => (await redis.xLen('liveturn:log:tour')) < 4,
    ];
    for (const moment of moments) {
      await redis.flushAll();
      for (const command of fixture('redis.json')) await redis.sendCommand(command);
      for (const event of events) {
        const fields = ['epoch', event.epoch, 'seq', event.seq, 'event', JSON.stringify(event)];
        await redis.sendCommand(['XADD', 'liveturn:log:tour', '*', ...fields.map(String)]);
      }
      const { child, signal } = start(test, onRedis, server.url);
      await until(moment, undefined, 120_000);
      child.kill('SIGKILL');
      await signal;
      // As when the dead daemon's lease has run out.
      for (const key of await redis.keys('liveturn:daemon:*')) await redis.del(key);
      await expectWhole(
        await openRedisStore(server.url),
        fixture('redis.read.json').conversations.tour,
      );
      expect(await redis.get('liveturn:format')).to.equal('2');
    }
  });
});
