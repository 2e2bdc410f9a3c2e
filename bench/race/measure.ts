import { once } from 'node:events';
import { readFile, writeFile } from 'node:fs/promises';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname } from 'node:path';
import type { Browser, BrowserContext } from 'playwright-core';
import { bundle, here, type Bundle } from './bundle.js';
import type { Inspection, Timing } from './driver.js';
import { workload, type Workload } from './workloads.js';

export interface Result {
  /** `invalid` if a sentinel is missing from the final visible text. */
  status: 'ok' | 'timeout' | 'invalid';
  /** The share of the stream that the other figures cover. */
  progress: number;
  /** Main-thread CPU time: script, style, layout, paint and the driver. */
  busyMs: number;
  scriptMs: number;
  styleMs: number;
  layoutMs: number;
  gapMaxMs: number;
  lagMax: number;
  heapMB: number;
  nodes: number;
  highlighted: boolean;
}

export interface Settings {
  capMs: number;
  /** The kind of a short first message, which loads lazy chunks outside the measurement. */
  warmupKind?: string;
  /** A file to save a CPU profile in. */
  profile?: string;
  /** A file to save a Chromium trace in, which also shows style, layout and paint. */
  trace?: string;
}

const TRACED = ['devtools.timeline', 'disabled-by-default-devtools.timeline', 'blink'];
const types: Record<string, string> = {
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.html': 'text/html',
};
const driver = (await bundle(here('driver.ts'))).files.get('entry.js');
const page = await readFile(here('page.html'));

async function serve({ files }: Bundle): Promise<Server> {
  const harness: Record<string, Uint8Array | undefined> = {
    'page.html': page,
    'driver.js': driver,
  };
  const server = createServer((request, response) => {
    const name = request.url?.slice(1) ?? '';
    const body = files.get(name) ?? harness[name];
    response.writeHead(body || name === 'entry.css' ? 200 : 404, {
      'content-type': types[extname(name)] ?? 'text/plain',
    });
    response.end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}

async function measureIn(
  context: BrowserContext,
  origin: string,
  work: Workload,
  { capMs, warmupKind = 'mixed', profile, trace }: Settings,
): Promise<Result> {
  await context.route('**/*', (route) =>
    route.request().url().startsWith(`${origin}/`) ? route.continue() : route.abort(),
  );
  const tab = await context.newPage();
  tab.on('pageerror', (error) => console.error(`  ${error.message}`));
  await tab.goto(`${origin}/page.html`);
  const call = <Value>(name: string, ...args: unknown[]): Promise<Value> =>
    tab.evaluate(`import('./driver.js').then((d) => d.${name}(...${JSON.stringify(args)}))`);
  const warmup = workload(warmupKind, 3500, { seed: 99, frames: 15 });
  await call('prepare', './entry.js', warmup, work);

  const cdp = await context.newCDPSession(tab);
  await cdp.send('Performance.enable', { timeDomain: 'threadTicks' });
  const metrics = async (): Promise<Map<string, number>> =>
    new Map((await cdp.send('Performance.getMetrics')).metrics.map((m) => [m.name, m.value]));
  await cdp.send('HeapProfiler.collectGarbage');
  if (profile) await cdp.send('Profiler.enable').then(() => cdp.send('Profiler.start'));
  if (trace) await context.browser()?.startTracing(tab, { path: trace, categories: TRACED });
  const before = await metrics();
  const { gaps, lags, timedOut, progress } = await call<Timing>('run', capMs);
  const after = await metrics();
  if (trace) await context.browser()?.stopTracing();
  if (profile) await writeFile(profile, JSON.stringify((await cdp.send('Profiler.stop')).profile));
  await cdp.send('HeapProfiler.collectGarbage');
  const heap = (await metrics()).get('JSHeapUsedSize') ?? 0;
  const { missing, nodes, highlighted } = await call<Inspection>('inspect');

  const spent = (name: string): number =>
    Math.round(((after.get(name) ?? 0) - (before.get(name) ?? 0)) * 1000);
  return {
    status: timedOut ? 'timeout' : missing.length > 0 ? 'invalid' : 'ok',
    progress,
    busyMs: spent('TaskDuration'),
    scriptMs: spent('ScriptDuration'),
    styleMs: spent('RecalcStyleDuration'),
    layoutMs: spent('LayoutDuration'),
    gapMaxMs: Math.round(Math.max(...gaps)),
    lagMax: Math.max(...lags),
    heapMB: Math.round(heap / 1e5) / 10,
    nodes,
    highlighted,
  };
}

/** One run, in a fresh context that can reach only the harness. Nothing, if the page hangs or fails. */
export async function measure(
  browser: Browser,
  contender: Bundle,
  work: Workload,
  settings: Settings,
): Promise<Result | undefined> {
  const server = await serve(contender);
  const context = await browser.newContext({ viewport: { width: 800, height: 720 } });
  // A page that never yields cannot stop itself at the cap.
  const watchdog = setTimeout(() => void context.close(), settings.capMs + 60_000);
  try {
    const { port } = server.address() as AddressInfo;
    return await measureIn(context, `http://127.0.0.1:${port}`, work, settings);
  } catch (error) {
    console.error(`  ${String(error)}`);
    return undefined;
  } finally {
    clearTimeout(watchdog);
    await context.close();
    server.close();
  }
}
