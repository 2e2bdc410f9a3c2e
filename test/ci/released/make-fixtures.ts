// npx tsx test/ci/released/make-fixtures.ts CHECKOUT
// Runs a checkout of cc690ce, after `npm ci` there, and keeps what it exports and stores.
// The fixtures stand for what users have, so a failing test is never a reason to make them again.
import { createClient } from '@redis/client';
import { buildSync } from 'esbuild';
import { copyFileSync, cpSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { from } from 'rxjs';
import { WebSocket } from 'ws';
import { launchBrowser } from '../../support/browser.js';
import { runCli, spawnDaemon } from '../../support/built-cli.js';
import { temporaryFolder } from '../../support/loopback.js';
import { startRedis } from '../../support/redis-server.js';
import { until } from '../../support/until.js';
import { openWorkbench, runEnds, sees, type } from '../../support/workbench-page.js';
import { typeErrorsIn } from './compile.js';
import { dumpIndexedDb } from './indexed-db.js';
import {
  binOf,
  elementsIn,
  exportFrom,
  fixture,
  fixturePath,
  flagsIn,
  nextAsk,
  readJson,
  replyAfter,
  replyTo,
  serveFolder,
} from './support.js';

const checkout = path.resolve(process.argv[2]);
const inCheckout = (name) => path.join(checkout, name);
const load = (specifier) => import(createRequire(inCheckout('package.json')).resolve(specifier));
const save = (name, value) => writeFileSync(fixturePath(name), `${JSON.stringify(value)}\n`);
const cli = binOf(checkout);
const { createSession } = await load('liveturn');
const { connectDaemon, record, replay } = await load('liveturn/sources');
const { createAgent, demoModel, parseAgents, readingTools, sampleProject } =
  await load('liveturn/agent');
const { memoryWorkspace } = await load('liveturn/patch');

async function saveApi() {
  const listing = readFileSync(inCheckout('public-api.txt'), 'utf8');
  const section = (title) => listing.split(`## ${title}\n`)[1].split('\n\n')[0];
  const values = {};
  const program = [];
  for (const [index, block] of section('Exports')
    .split(/\n(?! )/)
    .entries()) {
    const [specifier, ...names] = block.split(/\s+/);
    const module = await load(specifier);
    values[specifier] = Object.fromEntries(
      Object.entries(module).map(([name, value]) => [name, typeof value]),
    );
    const imports = names.map(
      (name) => `${name in module ? '' : 'type '}${name} as ${name}${index}`,
    );
    program.push(`import { ${imports.join(', ')} } from '${specifier}';`);
  }
  const tokens = section('Theme tokens').split('\n');
  const strings = Object.keys((await load('liveturn/locales/ja')).default);
  program.push(
    `import type { Strings } from 'liveturn/elements';`,
    `declare const translation: Pick<Strings, ${strings.map((key) => `'${key}'`).join(' | ')}>;`,
    `export const complete: Strings = translation;`,
  );
  writeFileSync(fixturePath('programs/exports.ts'), `${program.join('\n')}\n`);
  const flagsOf = async (...command) =>
    flagsIn((await runCli([...command, '--help'], { cli }).ended).stdout);
  save('api.json', {
    values,
    elements: elementsIn(readJson(inCheckout('custom-elements.json'))),
    tokens,
    flags: await flagsOf(),
    inspectFlags: await flagsOf('inspect'),
  });
}

function saveClient() {
  const contents = `export { createEngine, createSession } from 'liveturn';
    export { connectDaemon, daemonHost, portHost, serveHost } from 'liveturn/sources';`;
  buildSync({
    stdin: { contents, resolveDir: checkout },
    outfile: fixturePath('client.js'),
    bundle: true,
    minify: true,
    format: 'esm',
    target: 'es2022',
    banner: {
      js: '/*! liveturn (MIT), with parts of RxJS (Apache-2.0), tslib (0BSD) and Valibot (MIT) */',
    },
  });
}

const attachment = {
  name: 'bill.txt',
  mediaType: 'text/plain',
  url: 'data:text/plain;base64,MTAwMA==',
};

/** Uses a daemon, and stops it while one session waits for an approval with a prompt queued. */
async function fill(daemon) {
  const client = connectDaemon(daemon.address, { WebSocket });
  const open = async (id, title) => (
    await client.create({ id, title }),
    createSession({ id, host: client.open(id) })
  );

  const tour = await open('tour', 'The tour, 日本語');
  await replyTo(tour, { text: 'Take the tour', files: [attachment] });
  const patch = await until(() => tour.state.conversation.patches[0]);
  await tour.dispatch({ type: 'patch.apply', patchId: patch.id });
  await replyAfter(tour, async () => {
    await tour.send('Edit a file');
    await tour.answer((await nextAsk(tour)).id, { approved: true });
  });
  await replyTo(tour, 'Fail halfway');
  await replyTo(tour, {
    text: 'Remember something',
    replaces: tour.state.conversation.messages.at(-2).id,
  });

  const loop = await open('loop-1', 'A loop');
  await replyAfter(loop, () =>
    loop.dispatch({
      type: 'loop.start',
      number: 1,
      prompt: 'Count the files',
      intervalMs: 3_600_000,
      budget: 3,
    }),
  );
  await loop.dispatch({ type: 'loop.control', action: 'suspend' });

  const queued = await open('queued', 'Left waiting');
  await replyTo(queued, 'Send out sub-agents');
  await queued.send('Run the tests');
  await nextAsk(queued);
  await queued.send({ id: 'waiting', text: 'Count the files' });
  await daemon.stop();
  client.close();
}

/** What the release itself finds after a restart. */
async function readBack(daemon) {
  const client = connectDaemon(daemon.address, { WebSocket });
  const sessions = await client.list();
  const conversations = {};
  for (const { id } of sessions) conversations[id] = await client.read(id);
  const memory = await client.request('POST', 'agents/assistant/memory', { action: 'show' });
  client.close();
  await daemon.stop();
  return { sessions, conversations, memory };
}

async function saveSqlite() {
  const daemon = await spawnDaemon([], { cli });
  await fill(daemon);
  copyFileSync(path.join(daemon.data, 'liveturn.db'), fixturePath('liveturn.db'));
  const project = Object.keys(sampleProject).map((name) => [
    name,
    readFileSync(path.join(daemon.data, 'demo-project', name), 'utf8'),
  ]);
  save('demo-project.json', Object.fromEntries(project));
  const data = temporaryFolder();
  cpSync(fixturePath('liveturn.db'), path.join(data, 'liveturn.db'));
  save('sqlite.read.json', await readBack(await spawnDaemon([], { cli, data })));
}

async function saveRedis() {
  const server = await startRedis();
  const daemon = await spawnDaemon(['--redis', server.url], { cli });
  await fill(daemon);
  const redis = await createClient({ url: server.url, RESP: 2 }).connect();
  const call = (...command) => redis.sendCommand(command);
  const dumps = {
    string: async (key) => [['SET', key, await call('GET', key)]],
    hash: async (key) => [['HSET', key, ...(await call('HGETALL', key))]],
    zset: async (key) => [
      ['ZADD', key, ...(await call('ZRANGE', key, '0', '-1', 'WITHSCORES')).reverse()],
    ],
    stream: async (key) =>
      (await call('XRANGE', key, '-', '+')).map(([id, fields]) => ['XADD', key, id, ...fields]),
  };
  const commands = [];
  for (const key of (await call('KEYS', '*')).sort()) {
    // What expires is a lease, and no part of the data.
    if ((await call('PTTL', key)) === -1)
      commands.push(...(await dumps[await call('TYPE', key)](key)));
  }
  save('redis.json', commands);
  save('redis.read.json', await readBack(await daemon.again()));
  redis.destroy();
  await server.stop();
}

async function saveBrowser() {
  const [browser, site] = await Promise.all([
    launchBrowser(),
    serveFolder(inCheckout('dist/in-process')),
  ]);
  const { page } = await openWorkbench(browser, site.url);
  const chat = async (prompt, ending) => (
    await type(page, prompt),
    await sees(page, ending),
    runEnds(page)
  );
  await page
    .locator('input[type=file]')
    .setInputFiles({ name: 'bill.txt', mimeType: 'text/plain', buffer: Buffer.from('1000') });
  await sees(page, 'bill.txt');
  await chat('Take the tour', 'This patch fixes both');
  await page
    .locator('patch-review')
    .getByRole('button', { name: /^Apply/ })
    .first()
    .click();
  await page.getByRole('button', { name: /^Undo/ }).waitFor();
  await chat('Remember something', 'It is in my scratchpad');
  await page
    .getByRole('button', { name: /^Regenerate/ })
    .last()
    .click();
  await until(
    async () => (await exportFrom(page)).messages.filter(({ outcome }) => outcome).length === 3,
  );
  await type(page, '/new');
  await chat('Count the files', 'The project has');
  await page.goto(`${site.url}/blank`);
  save('indexed-db.json', await page.evaluate(dumpIndexedDb));

  await page.goto(site.url);
  await page
    .getByRole('navigation')
    .getByRole('button', { name: /^Take the tour/ })
    .click();
  await sees(page, 'It is in my scratchpad');
  save('export.json', await exportFrom(page));
  const { messages, info } = fixture('export.json');
  save('export.read.json', createSession({ messages, info, runner: () => [] }).state.conversation);
  await browser.close();
  site.close();
}

async function saveRecording() {
  const agent = createAgent({
    model: demoModel(),
    tools: readingTools(memoryWorkspace(sampleProject)),
  });
  let recording;
  const runner = (request, context) =>
    from(agent(request, context)).pipe(record((made) => (recording = made)));
  await replyTo(createSession({ runner }), 'Take the tour');
  save('recording.json', await until(() => recording));
  const replaying = createSession({
    runner: () => replay(fixture('recording.json'), { speed: Infinity }),
  });
  const { id, parentId, createdAt, endedAt, ...reply } = await replyTo(replaying, 'Again');
  // These times are those of the replay.
  const timeless = (key, value) => (/^(started|ended)At$/.test(key) ? undefined : value);
  save('recording.read.json', JSON.parse(JSON.stringify(reply, timeless)));
}

saveClient();
save('agents.read.json', parseAgents(fixture('agents.json')));
await Promise.all([saveApi(), saveSqlite(), saveRedis(), saveBrowser(), saveRecording()]);
const errors = typeErrorsIn(checkout);
if (errors) throw new Error(`The programs do not compile against the release:\n${errors}`);
