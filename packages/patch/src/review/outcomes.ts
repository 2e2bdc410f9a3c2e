import type { Patch } from '#core';
import { parsePatch } from '../index.js';

/** Enough for the work in hand, and little enough to repeat in every request. */
const patchesTold = 20;
const namesTold = 10;

const verdicts: Record<Patch['status'], string> = {
  pending: 'is waiting for review, and has not been applied',
  applied: 'was applied',
  'partly-applied': 'was partly applied',
  rejected: 'was rejected, and changed nothing',
  failed: 'failed, and changed nothing',
  undone: 'was undone by the user, so its changes are gone',
};

/** What became of one patch, in words for the model. */
export function describePatch({ number, text, status, reason, excluded, moved }: Patch): string {
  const paths = parsePatch(text).map(({ path }) => path);
  const sentences = [`Patch #${number} (${list([...new Set(paths)])}) ${verdicts[status]}.`];
  if (excluded?.length) {
    const parts = excluded.map(({ file, hunk }) =>
      hunk === undefined ? `${paths[file]}` : `hunk ${hunk + 1} of ${paths[file]}`,
    );
    sentences.push(`The user left out ${list(parts)}.`);
  }
  if (moved?.length) {
    const places = moved.map(({ path, hunk, line }) => `hunk ${hunk} of ${path} at line ${line}`);
    sentences.push(`These landed away from their headers: ${list(places)}.`);
  }
  if (reason) sentences.push(reason);
  return sentences.join(' ');
}

/** The present state of the latest patches, in words for the model. */
export function describePatches(patches: readonly Patch[]): string | undefined {
  if (patches.length === 0) return undefined;
  const lines = patches.slice(-patchesTold).map((patch) => `- ${describePatch(patch)}`);
  return ['The present state of the patches that you proposed:', ...lines].join('\n');
}

function list(names: readonly string[]): string {
  const more = names.length - namesTold;
  return names.slice(0, namesTold).join(', ') + (more > 0 ? ` and ${more} more` : '');
}
