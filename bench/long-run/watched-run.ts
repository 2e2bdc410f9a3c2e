// The run in a daemon with a page watching, and then the same session opened in a fresh page.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import type { Browser, Page } from 'playwright-core';
import { temporaryFolder } from '../../test/support/loopback.js';
import {
  callsOf,
  callsPerStep,
  fileName,
  fileText,
  lastWords,
  remark,
  sse,
  type Workload,
} from './workload.js';

/** CPU times are in milliseconds. */
export type Figures = Record<'page' | 'daemon' | 'nodes' | 'coldNodes' | 'coldBytes', number>;

const beside = (name: string): string => fileURLToPath(new URL(name, import.meta.url));
/** So that compiling the code is not counted, which would flatter the ratios. */
const warmUpCalls = 200;

const pageScript = path.join(temporaryFolder(), 'page.js');
await build({
  entryPoints: [beside('page.ts')],
  bundle: true,
  globalName: 'bench',
  outfile: pageScript,
});

/** A Chat Completions server that makes `script.steps` steps. A request with no tools wants a summary. */
async function serveModel(script: { step: number; steps: number }): Promise<Server> {
  const chunk = (delta: object, finish: string | null = null): string =>
    sse({ object: 'chat.completion.chunk', choices: [{ index: 0, delta, finish_reason: finish }] });
  const server = createServer(async (request, response) => {
    const { tools } = (await json(request)) as { tools?: unknown };
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    if (!tools || script.step === script.steps) {
      return void response.end(chunk({ content: tools ? lastWords : 'Files were read.' }, 'stop'));
    }
    const step = script.step++;
    const calls = callsOf(step).map((call, index) => {
      const called = { name: 'read', arguments: JSON.stringify({ path: fileName(call) }) };
      return chunk({
        tool_calls: [{ index, id: `call-${call}`, type: 'function', function: called }],
      });
    });
    response.end([chunk({ content: remark(step) }), ...calls, chunk({}, 'tool_calls')].join(''));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}

/** Gives a function that reads the CPU time of the page's main thread. */
async function clockOf(page: Page): Promise<() => Promise<number>> {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable');
  return async () => {
    const { metrics } = await devtools.send('Performance.getMetrics');
    return 1000 * (metrics.find(({ name }) => name === 'ThreadTime')?.value ?? NaN);
  };
}

export async function measureWatchedRun(
  browser: Browser,
  { calls, bytes, contextTokens }: Workload,
): Promise<Figures> {
  const files = temporaryFolder();
  for (const call of callsOf(0)) writeFileSync(path.join(files, fileName(call)), fileText(bytes));
  const script = { step: 0, steps: warmUpCalls / callsPerStep };
  const model = await serveModel(script);
  const baseUrl = `http://127.0.0.1:${(model.address() as AddressInfo).port}/v1`;
  const daemon = fork(
    beside('daemon.ts'),
    [baseUrl, temporaryFolder(), files, pageScript, String(contextTokens)],
    {
      execArgv: ['--import', new URL('../../test/support/register-tsx.mjs', import.meta.url).href],
    },
  );
  daemon.on('exit', (code) => code && process.exit(code));
  const [port] = await once(daemon, 'message');
  const daemonClock = async (): Promise<number> => (
    daemon.send('cpu'),
    (await once(daemon, 'message'))[0]
  );
  async function newPage(): Promise<Page> {
    const page = await browser.newPage({ viewport: { width: 1000, height: 800 } });
    page.on('pageerror', (error) => console.error(error));
    await page.goto(`http://127.0.0.1:${port}/`);
    return page;
  }
  async function nodesOf(page: Page): Promise<number> {
    if ((await page.evaluate('bench.countCalls()')) !== calls)
      throw new Error('Some calls were lost.');
    await page.getByText(lastWords).waitFor();
    return page.evaluate('bench.countNodes()');
  }

  try {
    const page = await newPage();
    const pageClock = await clockOf(page);
    await page.evaluate(`bench.open('warm-up').then(bench.run).then(() => bench.open('run'))`);
    Object.assign(script, { step: 0, steps: calls / callsPerStep });
    const [pageStart, daemonStart] = [await pageClock(), await daemonClock()];
    await page.evaluate('bench.run()');
    const cpu = {
      page: (await pageClock()) - pageStart,
      daemon: (await daemonClock()) - daemonStart,
    };
    const nodes = await nodesOf(page);
    await page.close();

    const cold = await newPage();
    let coldBytes = 0;
    cold.on('websocket', (socket) =>
      socket.on('framereceived', ({ payload }) => (coldBytes += Buffer.byteLength(payload))),
    );
    cold.on('response', async (response) => {
      const { length } = await response.body();
      coldBytes += length;
    });
    await cold.evaluate(`bench.open('run')`);
    const coldNodes = await nodesOf(cold);
    await cold.close();
    return { ...cpu, nodes, coldNodes, coldBytes };
  } finally {
    daemon.disconnect();
    model.close();
  }
}
