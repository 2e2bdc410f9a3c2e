// The choice of a patch's files and hunks, as the host keeps it and as checkboxes show it.
import type { FilePatch } from './model.js';
import type { PatchPart } from './sections.js';

/** Whether a hunk is left out, or all of a file. */
export function isLeftOut(leftOut: readonly PatchPart[], { file, hunk }: PatchPart): boolean {
  return leftOut.some((part) => part.file === file && (part.hunk ?? hunk) === hunk);
}

/** What is left out once a file or a hunk is taken in or out. A file with no hunk left is out as a whole. */
export function withChoice(
  leftOut: readonly PatchPart[],
  { part, included }: { readonly part: PatchPart; readonly included: boolean },
  files: readonly FilePatch[],
): PatchPart[] {
  const { file } = part;
  const others = leftOut.filter((other) => other.file !== file);
  if (part.hunk === undefined) return included ? others : [...others, { file }];
  const hunks = (files[file]?.hunks ?? []).map((_, hunk) => ({ file, hunk }));
  const out = hunks.filter((each) =>
    each.hunk === part.hunk ? !included : isLeftOut(leftOut, each),
  );
  return [...others, ...(out.length === hunks.length ? [{ file }] : out)];
}
