// npm run bench -- transcript [--runs N]
// Compares a chat of 5,000 messages with short ones, in CPU time of the page's main thread.
import { cpus } from 'node:os';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { launchBrowser } from '../../test/support/browser.js';

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  /** The thread's CPU clock at the start, and the CPU time taken, in microseconds. */
  tts?: number;
  tdur?: number;
}

type Figures = Record<'open' | 'stream' | 'reduce' | 'longestTask', number>;

const { values: options } = parseArgs({ options: { runs: { type: 'string', default: '5' } } });
const { outputFiles } = await build({
  entryPoints: [fileURLToPath(new URL('page.ts', import.meta.url))],
  bundle: true,
  minify: true,
  write: false,
  globalName: 'bench',
});
const browser = await launchBrowser(['--js-flags=--expose-gc']);

function figuresOf(events: TraceEvent[]): Figures {
  const mark = (name: string): TraceEvent | undefined =>
    events.find((event) => event.name === name);
  const clock = (name: string): number => mark(name)?.tts ?? NaN;
  const span = (name: string): number => (clock(`${name} end`) - clock(`${name} start`)) / 1000;
  const { pid, tid } = mark('open end') ?? {};
  const [from, to] = [clock('open end'), clock('fill end')];
  const afterOpening = events
    .filter((event) => event.name === 'RunTask' && event.pid === pid && event.tid === tid)
    .filter(({ tts = 0 }) => tts >= from && tts <= to);
  const longestTask = Math.max(...afterOpening.map(({ tdur = 0 }) => tdur)) / 1000;
  return { open: span('open'), stream: span('stream'), reduce: span('reduce'), longestTask };
}

async function measure(count: number): Promise<Figures> {
  const page = await browser.newPage({ viewport: { width: 1000, height: 800 } });
  page.on('pageerror', (error) => console.error(error));
  await page.setContent('<!doctype html><body style="height: 100vh; margin: 0">');
  await page.addScriptTag({ content: outputFiles[0]?.text });
  // Compiling the code and loading fonts would otherwise hide the cost of the messages.
  await page.evaluate('bench.openAndStream(10)');
  await browser.startTracing(page, {
    categories: ['blink.user_timing', 'disabled-by-default-devtools.timeline'],
  });
  await page.evaluate(`bench.reduce(${count}).then(() => bench.openAndStream(${count}))`);
  const figures = figuresOf(JSON.parse(String(await browser.stopTracing())).traceEvents);
  await page.close();
  console.error(`${count} messages: ${JSON.stringify(figures)}`);
  return figures;
}

try {
  const runs = new Map<number, Figures[]>([10, 50, 5000].map((count) => [count, []]));
  // They take turns, so that a busy spell on the machine falls on all of them.
  for (let run = 0; run < Number(options.runs); run++) {
    for (const [count, results] of runs) results.push(await measure(count));
  }
  const median = (count: number, name: keyof Figures): number => {
    const sorted = (runs.get(count) ?? []).map((figures) => figures[name]).sort((a, b) => a - b);
    return sorted[sorted.length >> 1] ?? NaN;
  };
  const compare = (label: string, name: keyof Figures, count: number, goal: string): string[] => {
    const [short, long] = [median(count, name), median(5000, name)];
    return [
      label,
      `${short.toFixed(0)} ms with ${count}`,
      `${long.toFixed(0)} ms`,
      `${(long / short).toFixed(2)}×`,
      goal,
    ];
  };
  const header = ['Work', 'Short chat', '5,000 messages', 'Ratio', 'Goal'];
  const rows = [
    header,
    header.map(() => '---'),
    compare('Streaming a reply, from send to end', 'stream', 10, '1.25×'),
    compare('Opening, until the tail is painted', 'open', 50, '3×'),
    [
      'Longest task after opening',
      '',
      `${median(5000, 'longestTask').toFixed(0)} ms`,
      '',
      'under 50 ms',
    ],
    compare("Reducing that reply's deltas 200 times", 'reduce', 10, '1×'),
  ];
  console.log(`Chromium ${browser.version()}, ${cpus().length} × ${cpus()[0]?.model}`);
  console.log(
    `Median of ${options.runs}:\n\n${rows.map((cells) => `| ${cells.join(' | ')} |`).join('\n')}`,
  );
} finally {
  await browser.close();
}
