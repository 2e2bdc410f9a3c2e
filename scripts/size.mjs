// npm run size prints what a page has fetched by the time its first plain reply is on screen, and
// fails over a limit. With --fresh it measures the packed package, installed as a user would, so
// that dependencies are the newest that their ranges allow.
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import os from 'node:os';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import * as esbuild from 'esbuild';
import { chromium } from 'playwright-core';
import { tsImport } from 'tsx/esm/api';
import * as vite from 'vite';
import { browserArgs, ensureBrowser } from './lib/browser.mjs';
import { ensureReleaseBuilt } from './lib/build.mjs';
import { root } from './lib/project.mjs';

const reply = 'A plain reply.';

const pages = {
  chat: '<agent-chat src="/api/chat"></agent-chat>',
  message: `<stream-message text="${reply}"></stream-message>`,
  dock: '<agent-dock><agent-chat src="/api/chat" history></agent-chat></agent-dock>',
};

/** The reply in several protocols. Each loads its own decoder, and the largest total counts. */
const streams = {
  'AI SDK': [
    { type: 'start' },
    { type: 'text-start', id: '0' },
    { type: 'text-delta', id: '0', delta: reply },
    { type: 'text-end', id: '0' },
    { type: 'finish' },
  ],
  'AG-UI': [
    { type: 'RUN_STARTED', threadId: 't', runId: 'r' },
    { type: 'TEXT_MESSAGE_CHUNK', messageId: 'm', role: 'assistant', delta: reply },
    { type: 'RUN_FINISHED', threadId: 't', runId: 'r' },
  ],
  OpenAI: [{ choices: [{ index: 0, delta: { content: reply }, finish_reason: 'stop' }] }],
  liveturn: [{ type: 'message.delta', kind: 'text', delta: reply }],
};

/** The project in which `liveturn` resolves, and the package's folder. @returns {Promise<string[]>} */
async function install() {
  await ensureReleaseBuilt();
  if (!process.argv.includes('--fresh')) return [root, root];
  const { pack, projectWith } = await tsImport('../test/support/consumer.ts', import.meta.url);
  const project = await projectWith('--prefer-offline=false', '--omit=optional', await pack());
  return [project, path.join(project, 'node_modules/liveturn')];
}

const [project = root, installed = root] = await install();
const scratch = mkdtempSync(path.join(os.tmpdir(), 'liveturn-size-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

/**
 * Each bundles an application of one import into `outdir/main.js`. esbuild makes a chunk for each
 * set of late modules that share some code, and so many small files compress worse.
 * @type {Record<string, (entry: string, outdir: string) => Promise<unknown>>}
 */
const bundlers = {
  Vite: (entry, outDir) =>
    vite.build({
      root: project,
      configFile: false,
      logLevel: 'error',
      build: {
        outDir,
        rolldownOptions: { input: entry, output: { entryFileNames: 'main.js' } },
      },
    }),
  esbuild: (entry, outdir) =>
    esbuild.build({
      entryPoints: { main: entry },
      outdir,
      bundle: true,
      minify: true,
      splitting: true,
      format: 'esm',
      target: 'es2022',
      charset: 'utf8',
      legalComments: 'none',
    }),
};

/** @param {string} bundler @param {string} specifier @returns {Promise<string>} Its script. */
async function application(bundler, specifier) {
  const outdir = path.join(scratch, bundler, specifier);
  // Within the package, where its own name resolves.
  const entry = path.join(installed, 'dist/size-entry.js');
  writeFileSync(entry, `import '${specifier}';`);
  await bundlers[bundler]?.(entry, outdir).finally(() => rmSync(entry));
  return path.join(outdir, 'main.js');
}

const browser = await chromium.launch({ executablePath: await ensureBrowser(), args: browserArgs });

/**
 * Opens a page and waits until it is drawn. Its chat, if it has one, is answered with `events`.
 * @param {string} script @param {keyof typeof pages} kind @param {object[]} [events]
 * @returns {Promise<number>} The gzipped kilobytes of every script that the page fetched.
 */
async function fetchedSize(script, kind, events) {
  const body = pages[kind];
  let bytes = 0;
  const server = createServer(({ url = '' }, response) => {
    if (url.endsWith('.js')) {
      const code = readFileSync(path.join(path.dirname(script), url));
      bytes += gzipSync(code, { level: 9 }).length;
      response.setHeader('content-type', 'text/javascript').end(code);
    } else if (url === '/api/chat') {
      response.setHeader('content-type', 'text/event-stream');
      response.end(events?.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''));
    } else {
      response.setHeader('content-type', 'text/html');
      response.end(`<script type="module" src="${path.basename(script)}"></script>${body}`);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${port}/`);
  if (events) {
    await page.getByRole('textbox').fill('Hello');
    await page.keyboard.press('Enter');
  }
  if (kind === 'dock') await page.getByRole('button', { name: 'Open chat' }).waitFor();
  else await page.locator('stream-message').getByText(reply).waitFor();
  // Whatever the end of the run asks for counts too.
  await page.getByRole('button', { name: 'Stop' }).waitFor({ state: 'hidden' });
  await page.waitForLoadState('networkidle');
  await page.close();
  server.close();
  return bytes / 1000;
}

/** @param {string} script @returns {Promise<number>} */
async function chatSize(script) {
  const totals = Object.values(streams).map((events) => fetchedSize(script, 'chat', events));
  return Math.max(...(await Promise.all(totals)));
}

/** @param {string} script */
const messageSize = (script) => fetchedSize(script, 'message');
/** @param {string} script */
const dockSize = (script) => fetchedSize(script, 'dock');

// Where a page is above its target, its limit keeps it from growing unnoticed.
/** @type {[page: string, measure: typeof chatSize, from: string, bundler: string, target: number, limit: number][]} */
const rows = [
  ['A chat', chatSize, 'liveturn/define/agent-chat', 'Vite', 110, 147],
  ['A chat', chatSize, 'liveturn/define', 'Vite', 110, 155],
  ['A chat', chatSize, 'liveturn/define', 'esbuild', 110, 179],
  ['A chat', chatSize, 'dist/bundle/liveturn.js', '', 110, 162],
  ['One message', messageSize, 'liveturn/define/stream-message', 'Vite', 50, 52],
  ['One message', messageSize, 'liveturn/define/stream-message', 'esbuild', 50, 55],
  ['A closed dock', dockSize, 'liveturn/define/agent-dock', 'Vite', 15, 15],
  ['A closed dock', dockSize, 'liveturn/define/agent-dock', 'esbuild', 15, 15],
  ['A closed dock', dockSize, 'dist/bundle/dock.js', '', 15, 15],
];

console.log('| Page | From | Bundler | KB, min+gzip | Target | Limit |');
console.log('| --- | --- | --- | --: | --: | --: |');
for (const [page, measure, from, bundler, target, limit] of rows) {
  const size = await measure(
    bundler ? await application(bundler, from) : path.join(installed, from),
  );
  console.log(`| ${page} | \`${from}\` | ${bundler} | ${size.toFixed(1)} | ${target} | ${limit} |`);
  if (size > limit) {
    console.error(`That is ${(size - limit).toFixed(1)} KB over its limit.`);
    process.exitCode = 1;
  }
}
await browser.close();
