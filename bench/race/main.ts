// Streams the same seeded markdown into several renderers in Chromium, and reports what each costs.
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { parse } from 'node:path';
import { parseArgs } from 'node:util';
import { launchBrowser } from '../../test/support/browser.js';
import { bundle, here, type Bundle } from './bundle.js';
import { measure, type Result } from './measure.js';
import { raceTable, scaleTable, type Runs } from './report.js';
import { workload, WORKLOADS } from './workloads.js';

const usage = `npm run bench -- race [options]
  --only a,b       contenders (default: all; "ours" is floor and both liveturn feeds)
  --workload x,y   ${WORKLOADS.join(', ')} (default: the first four; or "all")
  --size N         KB of markdown (100)
  --runs N         runs to take the median of (3)
  --seed N         seed of the workloads (1)
  --cap N          seconds after which a run is stopped (40 for each 100 KB)
  --scale          also stream ten times the size, at the same deltas per frame
  --profile FILE   save a CPU profile of the last run, from an unminified bundle
  --trace FILE     save a Chromium trace of the last run`;
const FRAMES = 300;

function fail(message: string): never {
  console.error(`${message}\n\n${usage}`);
  process.exit(2);
}

function readOptions(): Record<string, string | boolean | undefined> {
  const named = ['only', 'workload', 'size', 'runs', 'seed', 'cap', 'profile', 'trace'];
  const strings = Object.fromEntries(named.map((name) => [name, { type: 'string' as const }]));
  try {
    return parseArgs({ options: { ...strings, scale: { type: 'boolean' } } }).values;
  } catch (error) {
    return fail((error as Error).message);
  }
}

const options = readOptions();

function numberOption(name: string, fallback: number): number {
  const value = Number(options[name] ?? fallback);
  return value > 0 ? value : fail(`--${name} needs a positive number.`);
}

function listOption(name: string, all: string[], sets: Record<string, string[]>): string[] {
  return String(options[name] ?? 'default')
    .split(',')
    .flatMap(
      (each) => sets[each] ?? (all.includes(each) ? each : fail(`Unknown ${name}: ${each}.`)),
    );
}

const everyone = readdirSync(here('contenders')).map((file) => parse(file).name);
const ours = everyone.filter((name) => /^(?:floor|liveturn)/.test(name));
const names = listOption('only', everyone, { default: everyone, ours });
const kinds = listOption('workload', WORKLOADS, { default: WORKLOADS.slice(0, 4), all: WORKLOADS });
const sizeKB = numberOption('size', 100);
const runCount = numberOption('runs', 3);
const seed = numberOption('seed', 1);
const capSeconds = numberOption('cap', 40);
const profile = options.profile as string | undefined;
const trace = options.trace as string | undefined;

const bundles = new Map<string, Bundle>();
for (const name of names) {
  bundles.set(name, await bundle(here('contenders', `${name}.ts`), { minify: !profile }));
}
const browser = await launchBrowser();

async function race(scale: number): Promise<Runs> {
  const runs: Runs = new Map();
  const capMs = capSeconds * 1000 * Math.max(1, (sizeKB * scale) / 100);
  for (const kind of kinds) {
    const work = workload(kind, sizeKB * scale * 1000, { seed, frames: FRAMES * scale });
    const warmupKind = kind === 'diff' ? kind : undefined;
    const results = new Map<string, Result[]>(names.map((name) => [name, []]));
    runs.set(kind, results);
    // Contenders take turns, so that a busy spell on the machine falls on all of them.
    for (let run = 0; run < runCount; run++) {
      for (const [name, contender] of bundles) {
        const result = await measure(browser, contender, work, {
          capMs,
          warmupKind,
          profile,
          trace,
        });
        console.error(`${kind} ${sizeKB * scale} KB, ${name}: ${JSON.stringify(result)}`);
        if (result) results.get(name)?.push(result);
      }
    }
  }
  return runs;
}

try {
  const runs = await race(1);
  const entryBytes = new Map([...bundles].map(([name, { entryGzip }]) => [name, entryGzip]));
  console.log(`Chromium ${browser.version()}, ${cpus().length} × ${cpus()[0]?.model}`);
  console.log(`\n${sizeKB} KB, median of ${runCount}:\n\n${raceTable(runs, entryBytes)}`);
  if (options.scale) {
    const table = scaleTable(runs, await race(10));
    console.log(`\n${sizeKB * 10} KB against ${sizeKB} KB:\n\n${table}`);
  }
} finally {
  await browser.close();
}
