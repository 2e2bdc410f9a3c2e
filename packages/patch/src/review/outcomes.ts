import type { Patch } from '#core';
import { parsePatch, type FilePatch, type Hunk } from '../index.js';

/** Enough for the work in hand, and little enough to repeat in every request. */
const patchesTold = 20;
const namesTold = 10;
const quotedLength = 200;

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

/** The comments that the agent has not had yet, each beneath the line that it is about. */
export function describeComments({ text, comments = [] }: Patch): string | undefined {
  const unsent = comments.filter(({ sent }) => !sent);
  if (unsent.length === 0) return undefined;
  const files = parsePatch(text);
  return unsent
    .map(({ file, hunk, line, text }) => `${quoteLine(files[file], hunk, line)}\n${text}`)
    .join('\n\n');
}

const signs = { added: '+', removed: '-', context: ' ', unmarked: ' ' };

function quoteLine(file: FilePatch | undefined, hunkIndex: number, index: number): string {
  const hunk = file?.hunks[hunkIndex];
  const line = hunk?.lines[index];
  if (!file || !line) return '';
  const place = lineNumber(hunk, index) ?? `hunk ${hunkIndex + 1}`;
  return `${file.path}, ${place}:\n> ${signs[line.kind]}${line.text.slice(0, quotedLength)}`;
}

/** A removed line has only its number in the old file. A bare `@@` gives no numbers at all. */
function lineNumber({ range, lines }: Hunk, index: number): string | undefined {
  if (!range) return undefined;
  const before = (skipped: string): number =>
    lines.slice(0, index).filter(({ kind }) => kind !== skipped).length;
  return lines[index]?.kind === 'removed'
    ? `old line ${range.oldStart + before('added')}`
    : `line ${range.newStart + before('removed')}`;
}

function list(names: readonly string[]): string {
  const more = names.length - namesTold;
  return names.slice(0, namesTold).join(', ') + (more > 0 ? ` and ${more} more` : '');
}
