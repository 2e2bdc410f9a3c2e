import { hunkBody } from './hunk-body.js';
import type { FilePatch } from './model.js';
import { PatchParser } from './parser.js';
import { normalizePath } from './paths.js';
import type { NumberedHunk } from './place-hunks.js';
import { Refusal } from './refusal.js';

const limits = { characters: 20_000_000, lines: 1_000_000, files: 2000, sectionsPerFile: 200 };

/** A whole file of a patch, or one of its hunks. Both count from 0, in the patch's order. */
export interface PatchPart {
  readonly file: number;
  readonly hunk?: number;
}

/** What a patch says about one file, with plain paths and only the chosen hunks. */
export interface Section extends FilePatch {
  readonly hunks: NumberedHunk[];
}

/** Every name is checked here, before any file is read. */
export function chooseSections(patch: string, leaveOut: readonly PatchPart[]): Section[] {
  if (patch.length > limits.characters) {
    throw new Refusal('too-large', `The patch is longer than ${limits.characters} characters.`);
  }
  if (patch.split('\n', limits.lines + 1).length > limits.lines) {
    throw new Refusal('too-large', `The patch has more than ${limits.lines} lines.`);
  }
  const parser = new PatchParser();
  parser.write(patch);
  parser.end();
  const { files } = parser;
  if (parser.isEnvelopeOpen) {
    throw new Refusal(
      'malformed',
      'The patch has no "*** End Patch", so it may have been cut off.',
    );
  }
  if (files.length === 0) throw new Refusal('no-file-named', 'No file named: this is not a diff.');
  if (files.length > limits.files) {
    throw new Refusal('too-large', `The patch has more than ${limits.files} files.`);
  }
  const omitted = new Set(leaveOut.map(({ file, hunk }) => `${file}:${hunk ?? ''}`));
  const hasNames = files.some(({ path }) => path !== '');

  const sections = files.flatMap((file, index) => {
    const hunks = file.hunks
      .map((hunk, position) => ({ ...hunk, number: position + 1 }))
      .filter(({ number }) => !omitted.has(`${index}:${number - 1}`));
    const emptied = hunks.length === 0 && file.hunks.length > 0;
    if (omitted.has(`${index}:`) || emptied || (hasNames && isBulletList(file))) return [];
    return checkSection({ ...file, hunks: hunks.filter((hunk) => hunkBody(hunk).length > 0) });
  });
  assertFewRepeats(sections);
  return sections;
}

/** Each further section for a file costs a pass over that file. */
function assertFewRepeats(sections: readonly Section[]): void {
  const counts = new Map<string, number>();
  for (const { path } of sections) {
    const count = (counts.get(path) ?? 0) + 1;
    if (count > limits.sectionsPerFile) {
      throw new Refusal('too-large', `${path} is named more than ${limits.sectionsPerFile} times.`);
    }
    counts.set(path, count);
  }
}

/** The `- ` items of a commit message read like removed lines that belong to no file. */
function isBulletList({ path, added, hunks }: FilePatch): boolean {
  return path === '' && added === 0 && hunks.every(({ header }) => header === '');
}

const unsupported = {
  binary: 'is a binary file',
  link: 'is a symbolic link or a submodule',
  merge: 'has a combined diff from a merge',
};

function checkSection(section: Section): Section {
  const path = normalizePath(section.path);
  const from = section.from === undefined ? undefined : normalizePath(section.from);
  if (path === '' || from === '') {
    throw new Refusal('no-file-named', 'No file named: a hunk has no --- and +++ lines above it.');
  }
  if (section.unsupported) {
    const what = unsupported[section.unsupported];
    throw new Refusal('unsupported', `${path} ${what}, and only text can be patched.`);
  }
  if (section.action === 'edit' && section.hunks.length === 0 && !section.mode) {
    throw new Refusal('malformed', `The patch names ${path} but has no hunk for it.`);
  }
  return { ...section, path, from };
}
