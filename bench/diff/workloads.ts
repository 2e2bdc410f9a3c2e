// Patches of TypeScript in four shapes, cut into token-sized deltas.
import type { Sentinel, Workload } from '../race/workloads.js';

/** 10,000 lines then take 300 frames, as a text of the markdown race does. */
const linesPerFrame = 100 / 3;
const delta = /[^]{1,12}/g;
const framesPerSentinel = 25;

function code(index: number, version: number): string {
  const lines = [
    `export function handle${index}(request: Request, retries = ${version}): Result {`,
    `  // Reads entry ${index} from the cache before asking the server.`,
    `  const value = cache.get('entry-${index}') ?? fetchValue(request, ${version * 250});`,
    `  return { value, stale: value.age > ${index + version} };`,
    '}',
  ];
  return lines[index % lines.length] ?? '';
}

const run = (sign: string, from: number, count: number): string[] =>
  Array.from({ length: count }, (_, index) => sign + code(from + index, sign === '+' ? 2 : 1));

const names = (file: number): string[] => [`--- a/src/m${file}.ts`, `+++ b/src/m${file}.ts`];

/** Ten lines and their header. */
const hunk = (at: number): string[] => [
  `@@ -${at + 1},8 +${at + 1},8 @@`,
  ...[...run(' ', at, 2), ...run('-', at + 2, 2), ...run('+', at + 2, 2), ...run(' ', at + 4, 4)],
];

const hunks = (lines: number): string[] =>
  Array.from({ length: lines / 10 }, (_, index) => hunk(index * 20)).flat();

export const shapes: Record<string, (lines: number) => string[]> = {
  'many hunks': (lines) => [...names(0), ...hunks(lines)],
  'many files': (lines) =>
    Array.from({ length: lines / 50 }, (_, file) => [...names(file), ...hunks(50)]).flat(),
  'new file': (lines) => [
    ...['--- /dev/null', '+++ b/src/new.ts', `@@ -0,0 +1,${lines} @@`],
    ...run('+', 0, lines),
  ],
  rewrite: (lines) => [
    ...[...names(0), `@@ -1,${lines / 2} +1,${lines / 2} @@`],
    ...[...run('-', 0, lines / 2), ...run('+', 0, lines / 2)],
  ],
};

export function workload(shape: string, lineCount: number): Workload {
  const lines = shapes[shape]?.(lineCount) ?? [];
  const frameCount = Math.round(lineCount / linesPerFrame);
  const startOf = (frame: number): number => Math.round((frame * lines.length) / frameCount);
  const sentinels: Sentinel[] = [];
  const frames: string[][] = [];
  let [offset, carried] = [0, ''];
  for (let frame = 0; frame < frameCount; frame++) {
    const own = lines.slice(startOf(frame), startOf(frame + 1));
    // The driver reads only the page's last lines, so a sentinel goes near the end of its frame.
    const word = (frameCount - frame) % framesPerSentinel === 1 ? `sentinel${frame}x` : '';
    if (word)
      own[own.findLastIndex((line, at) => at < own.length - 1 && /^[-+ ] /.test(line))] +=
        ` // ${word}`;
    // Each frame but the last stops in the middle of a line.
    const text = `${carried}${own.join('\n')}\n`;
    const sent = frame < frameCount - 1 ? text.slice(0, -10) : text;
    carried = text.slice(sent.length);
    if (word) sentinels.push({ word, frame, offset: offset + sent.indexOf(word) + word.length });
    offset += sent.length;
    frames.push(sent.match(delta) ?? []);
  }
  return { frames, sentinels };
}
