import { createClient } from '@redis/client';
import { expect } from 'chai';
import { createSession } from 'liveturn';
import { parseAgents } from 'liveturn/agent';
import { connectDaemon, decode, replay } from 'liveturn/sources';
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';
import { WebSocket } from 'ws';
import { root } from '../../../scripts/lib/project.mjs';
import { launchBrowser } from '../../support/browser.js';
import { temporaryFolder } from '../../support/loopback.js';
import { needsRedis, startRedis } from '../../support/redis-server.js';
import { until } from '../../support/until.js';
import { openWorkbench, runEnds, sees, type } from '../../support/workbench-page.js';
import { restoreIndexedDb } from './indexed-db.js';
import {
  daemonFor,
  expectIncludes,
  exportFrom,
  fixture,
  fixturePath,
  replyTo,
  serveFolder,
} from './support.js';

/** A data folder with the demo's project as the stored patches left it. */
function dataFolder() {
  const data = temporaryFolder();
  for (const [name, text] of Object.entries(fixture('demo-project.json'))) {
    const file = path.join(data, 'demo-project', name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, text);
  }
  return data;
}

function connect(test, daemon) {
  const client = connectDaemon(daemon.address, { WebSocket });
  test.after(() => client.close());
  return client;
}

/** A host offers its own suggestions anew whenever it opens a session, and the demo's may grow. */
const usersOwn = ({ info: { suggestions, ...info }, ...stored }) => ({ ...stored, info });

async function expectWholeAndUsable(test, daemon, { sessions, conversations, memory }) {
  let client = connect(test, daemon);
  expectIncludes(await client.list(), sessions);
  const { queued, ...resting } = conversations;
  for (const [id, { cursor, ...conversation }] of Object.entries(resting))
    expectIncludes(await client.read(id), usersOwn(conversation));
  expectIncludes(await client.list({ search: 'SCRATCHPAD' }), [{ id: 'tour' }]);
  expectIncludes(
    await client.request('POST', 'agents/assistant/memory', { action: 'show' }),
    memory,
  );

  const { messages, patches } = conversations.tour;
  const tour = createSession({ host: client.open('tour') });
  const reply = await replyTo(tour, 'Count the files');
  expect(reply.outcome).to.equal('done');
  await tour.dispatch({ type: 'patch.undo', patchId: patches[0].id });
  expect(readFileSync(path.join(daemon.data, 'demo-project/README.md'), 'utf8')).to.include(
    'Shares are rounded down.',
  );

  // Opening this session sends its queued prompt, so that prompt's time and its reply are new.
  const resumed = createSession({ host: client.open('queued') });
  await until(() => resumed.state.conversation.messages.at(-1)?.parentId === 'waiting');
  const { createdAt, ...prompt } = queued.messages.at(-1);
  expectIncludes(resumed.state.conversation, {
    info: usersOwn(queued).info,
    messages: [...queued.messages.slice(0, -1), prompt, { outcome: 'done' }],
  });

  client.close();
  await daemon.stop();
  const next = await daemon.again();
  test.after(() => next.stop());
  client = connect(test, next);
  expectIncludes((await client.read('tour')).messages, [
    ...messages,
    { role: 'user' },
    { id: reply.id },
  ]);
}

describe('what the release stored opens whole, and can be continued', { concurrency: 2 }, () => {
  it('in SQLite', async (test) => {
    const data = dataFolder();
    copyFileSync(fixturePath('liveturn.db'), path.join(data, 'liveturn.db'));
    await expectWholeAndUsable(
      test,
      await daemonFor(test, [], { data }),
      fixture('sqlite.read.json'),
    );
  });

  it('in Redis', needsRedis, async (test) => {
    const server = await startRedis();
    try {
      const redis = await createClient({ url: server.url }).connect();
      for (const command of fixture('redis.json')) await redis.sendCommand(command);
      redis.destroy();
      const daemon = await daemonFor(test, ['--redis', server.url], { data: dataFolder() });
      await expectWholeAndUsable(test, daemon, fixture('redis.read.json'));
    } finally {
      // Hooks run in order, and the daemons must stop first.
      test.after(() => server.stop());
    }
  });

  it('in IndexedDB', async (test) => {
    const [browser, site] = await Promise.all([
      launchBrowser(),
      serveFolder(path.join(root, 'dist/in-process')),
    ]);
    test.after(() => (site.close(), browser.close()));
    const context = await browser.newContext();
    const blank = await context.newPage();
    await blank.goto(`${site.url}/blank`);
    await blank.evaluate(restoreIndexedDb, fixture('indexed-db.json'));

    const { page, errors } = await openWorkbench(context, site.url);
    const show = (name) => page.getByRole('navigation').getByRole('button', { name }).click();
    await show(/^Count the files/);
    await sees(page, 'The project has');
    await show(/^Take the tour/);
    await sees(page, 'It is in my scratchpad');
    expectIncludes(await exportFrom(page), usersOwn(fixture('export.json')));
    await type(page, '/mem');
    await sees(page, 'In tally, all amounts are whole cents.');
    // The tour says this only of files that its first patch has changed.
    await type(page, 'Take the tour');
    await sees(page, 'Nothing left to fix');
    await runEnds(page);
    expect(errors).to.deep.equal([]);
  });

  it('as a JSON export', async () => {
    const { messages, info } = fixture('export.json');
    const runner = (request) => [
      { type: 'message.delta', kind: 'text', delta: `${request.messages.length}` },
    ];
    const session = createSession({ messages, info, runner });
    const { cursor, ...read } = fixture('export.read.json');
    expectIncludes(session.state.conversation, read);
    expect((await replyTo(session, 'And then?')).parts[0].text).to.equal(
      `${read.messages.length + 1}`,
    );
  });

  it('as a recording', async () => {
    const recording = fixture('recording.json');
    for (const runner of [
      () => replay(recording, { speed: Infinity }),
      () => decode(Response.json(recording)),
    ]) {
      expectIncludes(
        await replyTo(createSession({ runner }), 'Again'),
        fixture('recording.read.json'),
      );
    }
  });

  it('as an agents file', async (test) => {
    const agents = fixture('agents.read.json');
    expectIncludes(parseAgents(fixture('agents.json')), agents);
    const client = connect(test, await daemonFor(test, ['--agents', fixturePath('agents.json')]));
    expectIncludes(await client.request('GET', 'agents'), {
      agents: agents.map(({ name }) => ({ name })),
    });
    const session = createSession({ host: client.open((await client.create()).id) });
    expect((await replyTo(session, 'Count the files')).outcome).to.equal('done');
    expect(session.state.conversation.info).to.include({ agent: 'reviewer', accent: '#0b7261' });
  });
});
