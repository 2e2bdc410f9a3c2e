import type { Hunk, PatchLine } from './model.js';

export const isOld = (line: PatchLine): boolean => line.kind !== 'added';
export const isNew = (line: PatchLine): boolean => line.kind !== 'removed';

/**
 * The lines of a hunk, without prose that follows it. An unmarked line that may belong to the hunk
 * stays, as context: it then has to match, so that a forgotten `+` is never dropped in silence.
 */
export function hunkBody({ lines, range }: Hunk): readonly PatchLine[] {
  const body = lines.slice(0, lines.findLastIndex((line) => line.kind !== 'unmarked') + 1);
  const rest = lines.slice(body.length);
  if (rest.length === 0) return lines;

  const oldCount = body.filter(isOld).length;
  if (range?.oldCount === oldCount && range.newCount === body.filter(isNew).length) return body;
  const proseAt = rest.findIndex(({ text }) => /^(```|~~~)/.test(text) || (!text && oldCount > 0));
  return proseAt < 0 ? lines : body.concat(rest.slice(0, proseAt));
}
