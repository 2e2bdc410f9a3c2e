import { structuredPatch } from 'diff';

/** The search for the shortest diff is quadratic in its length, so it is given up beyond this. */
const maxEditLength = 2000;

/** The hunks that turn one text into another. It is loaded on demand, as it brings in `diff`. */
export function diffHunks(before: string, after: string): string {
  const shortest = structuredPatch('', '', before, after, '', '', { context: 3, maxEditLength });
  if (!shortest) return replaceAll(before, after);
  return shortest.hunks
    .map(
      ({ oldStart, oldLines, newStart, newLines, lines }) =>
        `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@\n${lines.join('\n')}\n`,
    )
    .join('');
}

function replaceAll(before: string, after: string): string {
  const [removed, added] = [mark('-', before), mark('+', after)];
  const header = `@@ -${range(1, removed.length)} +${range(1, added.length)} @@\n`;
  return header + removed.join('') + added.join('');
}

function mark(marker: string, text: string): string[] {
  return (text.match(/[^\n]*\n|[^\n]+/g) ?? []).map(
    (line) => marker + line + (line.endsWith('\n') ? '' : '\n\\ No newline at end of file\n'),
  );
}

/** An empty range names the line before it. */
function range(start: number, count: number): string {
  return `${count === 0 ? start - 1 : start},${count}`;
}
