import { structuredPatch } from 'diff';

/** The search for the shortest diff is quadratic in its length, so it is given up beyond this. */
const maxEditLength = 2000;
const context = 3;

/** The hunks that turn one text into another. It is loaded on demand, as it brings in `diff`. */
export function diffHunks(before: string, after: string): string {
  const shortest = structuredPatch('', '', before, after, '', '', { context, maxEditLength });
  if (!shortest) return replaceMiddle(before, after);
  return shortest.hunks
    .map(
      ({ oldStart, oldLines, newStart, newLines, lines }) =>
        `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@\n${lines.join('\n')}\n`,
    )
    .join('');
}

/** One hunk that replaces everything between the texts' common start and their common end. */
function replaceMiddle(before: string, after: string): string {
  const [oldLines, newLines] = [linesOf(before), linesOf(after)];
  const shorter = Math.min(oldLines.length, newLines.length);
  let [head, tail] = [0, 0];
  while (head < shorter && oldLines[head] === newLines[head]) head++;
  while (head + tail < shorter && oldLines.at(-1 - tail) === newLines.at(-1 - tail)) tail++;

  const start = Math.max(head - context, 0);
  const skipped = start + Math.max(tail - context, 0);
  const [oldEnd, newEnd] = [oldLines.length - tail, newLines.length - tail];
  const side = ({ length }: string[]): string => range(start + 1, length - skipped);
  return [
    `@@ -${side(oldLines)} +${side(newLines)} @@\n`,
    mark(' ', oldLines.slice(start, head)),
    mark('-', oldLines.slice(head, oldEnd)),
    mark('+', newLines.slice(head, newEnd)),
    mark(' ', oldLines.slice(oldEnd, oldEnd + context)),
  ].join('');
}

const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

function mark(marker: string, lines: string[]): string {
  const noNewline = '\n\\ No newline at end of file\n';
  return lines.map((line) => marker + line + (line.endsWith('\n') ? '' : noNewline)).join('');
}

/** An empty range names the line before it. */
function range(start: number, count: number): string {
  return `${count === 0 ? start - 1 : start},${count}`;
}
