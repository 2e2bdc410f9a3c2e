import type { FilePatch, PatchPart } from '#patch';

export function isExcluded(excluded: readonly PatchPart[], { file, hunk }: PatchPart): boolean {
  return excluded.some((part) => part.file === file && (part.hunk ?? hunk) === hunk);
}

/** Hunks can be chosen singly only in an edit: half of a new or deleted file makes no sense. */
export const hasChoiceOfHunks = ({ action, hunks }: FilePatch): boolean =>
  hunks.length > 1 && action !== 'create' && action !== 'delete';

/** Takes a file or a hunk in or out. A file with no hunk left is out as a whole. */
export function toggled(
  excluded: readonly PatchPart[],
  part: PatchPart,
  hunkCount: number,
): PatchPart[] {
  const { file } = part;
  const others = excluded.filter((other) => other.file !== file);
  if (part.hunk === undefined) return others.length < excluded.length ? others : [...others, part];
  const hunks = Array.from({ length: hunkCount }, (_, hunk) => ({ file, hunk })).filter(
    (each) => isExcluded(excluded, each) !== (each.hunk === part.hunk),
  );
  return [...others, ...(hunks.length === hunkCount ? [{ file }] : hunks)];
}
