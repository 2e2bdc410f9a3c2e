// npm run bench -- diff [--runs N] [--shape NAME] [--profile FILE]
// Streams long patches into <diff-panel> and into the race's floor, and compares the two.
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { launchBrowser } from '../../test/support/browser.js';
import { bundle, here, type Bundle } from '../race/bundle.js';
import { measure, type Result } from '../race/measure.js';
import { shapes, workload } from './workloads.js';

const [short, long] = [2500, 10_000];
const { values: options } = parseArgs({
  options: {
    runs: { type: 'string', default: '5' },
    shape: { type: 'string', multiple: true, default: Object.keys(shapes) },
    profile: { type: 'string' },
  },
});
const { profile } = options;
const floor = await bundle(here('contenders', 'floor.ts'));
const panel = await bundle(here('..', 'diff', 'contender.ts'), { minify: !profile });
const browser = await launchBrowser();

async function stream(contender: Bundle, shape: string, lines: number): Promise<Result> {
  const result = await measure(browser, contender, workload(shape, lines), {
    capMs: 60_000,
    profile,
  });
  console.error(`${shape}, ${lines} lines: ${JSON.stringify(result)}`);
  if (result?.status !== 'ok') throw new Error(`The run on "${shape}" did not show all its text.`);
  return result;
}

async function row(shape: string): Promise<string[]> {
  const runs: Record<'floor' | 'short' | 'long', Result>[] = [];
  // They take turns, so that a busy spell on the machine falls on all of them.
  while (runs.length < Number(options.runs)) {
    runs.push({
      floor: await stream(floor, shape, long),
      short: await stream(panel, shape, short),
      long: await stream(panel, shape, long),
    });
  }
  const median = (name: keyof (typeof runs)[number], figure: 'busyMs' | 'gapMaxMs'): number =>
    runs.map((run) => run[name][figure]).sort((a, b) => a - b)[runs.length >> 1] ?? NaN;
  const [busy, gap, floorGap] = [
    median('long', 'busyMs'),
    median('long', 'gapMaxMs'),
    median('floor', 'gapMaxMs'),
  ];
  return [
    shape,
    `${(busy / long / (median('short', 'busyMs') / short)).toFixed(2)}×`,
    `${(gap / floorGap).toFixed(1)}× (${gap} ms, ${floorGap} ms)`,
    `${(busy / median('floor', 'busyMs')).toFixed(1)}×`,
  ];
}

try {
  const header = [
    'Patch',
    'Time per line, 10,000 against 2,500',
    'Longest frame gap against floor',
    'Main thread against floor',
  ];
  const rows = [header, header.map(() => '---')];
  for (const shape of options.shape) rows.push(await row(shape));
  console.log(`Chromium ${browser.version()}, ${cpus().length} × ${cpus()[0]?.model}`);
  console.log(
    `Median of ${options.runs}:\n\n${rows.map((cells) => `| ${cells.join(' | ')} |`).join('\n')}`,
  );
} finally {
  await browser.close();
}
