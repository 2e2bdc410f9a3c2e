import type { Result } from './measure.js';

/** The runs of each contender on each workload. */
export type Runs = Map<string, Map<string, Result[]>>;

function median(results: readonly Result[] = []): Result | undefined {
  return results.toSorted((a, b) => a.busyMs - b.busyMs)[Math.floor(results.length / 2)];
}

function table(rows: readonly (readonly string[])[]): string {
  const [header = [], ...body] = rows;
  return [header, header.map(() => '---'), ...body]
    .map((row) => `| ${row.join(' | ')} |`)
    .join('\n');
}

function multipleOf(floor: Result | undefined, result: Result | undefined): string {
  if (!result) return 'failed';
  if (result.status === 'invalid') return 'lost text';
  const figure = floor ? `${(result.busyMs / floor.busyMs).toFixed(2)}×` : `${result.busyMs} ms`;
  return result.status === 'timeout' ? `over ${figure}` : figure;
}

/** Main-thread time as a multiple of the floor's, then each contender's worst lag and heap. */
export function raceTable(runs: Runs, entryBytes: ReadonlyMap<string, number>): string {
  const kinds = [...runs.keys()];
  const rows = [...entryBytes].map(([name, bytes]) => {
    const results = kinds.map((kind) => median(runs.get(kind)?.get(name)));
    const worst = (figure: 'lagMax' | 'heapMB'): number =>
      Math.max(...results.map((result) => result?.[figure] ?? 0));
    const times = kinds.map((kind, index) =>
      multipleOf(
        name === 'floor' ? undefined : median(runs.get(kind)?.get('floor')),
        results[index],
      ),
    );
    const size = `${(bytes / 1000).toFixed(1)} KB`;
    return [name, ...times, String(worst('lagMax')), `${worst('heapMB')} MB`, size];
  });
  return table([['', ...kinds, 'frames late', 'heap', 'entry'], ...rows]);
}

/** How time and heap grow from one size of text to another. */
export function scaleTable(small: Runs, large: Runs): string {
  const rows = [...large].flatMap(([kind, contenders]) =>
    [...contenders].map(([name, results]) => {
      const [from, to] = [median(small.get(kind)?.get(name)), median(results)];
      const heap = from && to ? `${(to.heapMB / from.heapMB).toFixed(1)}×` : 'failed';
      return [kind, name, multipleOf(from, to), heap];
    }),
  );
  return table([['workload', 'contender', 'time', 'heap'], ...rows]);
}
