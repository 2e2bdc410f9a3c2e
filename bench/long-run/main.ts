// npm run bench -- long-run [reads|growth]…
// What one run costs as its tool calls grow tenfold. `reads` is 300 and 3,000 reads of 20 KB files.
// `growth` goes on to 30,000 with small files, where nothing hides a cost that grows with the square.
import { cpus } from 'node:os';
import { launchBrowser } from '../../test/support/browser.js';
import { measureDecode } from './decode.js';
import { measureWatchedRun, type Figures } from './watched-run.js';

const series = new Map([
  ['reads', { bytes: 20_000, contextTokens: 128_000, sizes: [300, 3000] }],
  ['growth', { bytes: 200, contextTokens: 8000, sizes: [300, 3000, 30_000] }],
]);
const measures: [name: keyof Figures | 'decode', label: string, unit: string, goal: string][] = [
  ['page', "CPU of the page's main thread", ' ms', '12×'],
  ['daemon', 'CPU of the daemon', ' ms', '12×'],
  ['decode', 'CPU of `decode` with `toConversation`', ' ms', '12×'],
  ['nodes', 'DOM nodes after the run', '', '2×'],
  ['coldNodes', 'DOM nodes after a cold open', '', '2×'],
  ['coldBytes', 'Bytes of a cold open', '', '2×'],
];

const whole = (figure: number): string => Math.round(figure).toLocaleString('en');
const row = (cells: readonly string[]): void => console.log(`| ${cells.join(' | ')} |`);

const browser = await launchBrowser();
try {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : series.keys()) {
    const chosen = series.get(name);
    if (!chosen) throw new Error(`There is no part "${name}". Choose reads or growth.`);
    const { bytes, contextTokens, sizes } = chosen;
    const results: (Figures & { decode: number })[] = [];
    for (const calls of sizes) {
      const workload = { calls, bytes, contextTokens };
      const decode = await measureDecode(workload);
      results.push({ decode, ...(await measureWatchedRun(browser, workload)) });
      console.error(`${calls} calls: ${JSON.stringify(results.at(-1))}`);
    }
    const head = [
      `Files of ${whole(bytes)} bytes`,
      ...sizes.map((calls) => `${whole(calls)} calls`),
      'Goal',
    ];
    row(head);
    row(head.map(() => '---'));
    for (const [measure, label, unit, goal] of measures) {
      const cells = results.map(({ [measure]: figure }, index) => {
        const before = results[index - 1]?.[measure];
        return `${whole(figure)}${unit}${before ? ` (${(figure / before).toFixed(1)}×)` : ''}`;
      });
      row([label, ...cells, goal]);
    }
    console.log();
  }
  const versions = `Node ${process.versions.node}, Chromium ${browser.version()}`;
  console.log(`${versions}, ${cpus().length} × ${cpus()[0]?.model}`);
} finally {
  await browser.close();
}
