import { hunkBody, isOld } from './hunk-body.js';
import { LineFinder } from './line-finder.js';
import type { Hunk, PatchLine } from './model.js';
import { Refusal } from './refusal.js';
import { withoutBom } from './text-file.js';

export interface NumberedHunk extends Hunk {
  /** Its position among the hunks of its file, from 1. */
  readonly number: number;
}

export interface PlacedHunk {
  readonly number: number;
  readonly lines: readonly PatchLine[];
  /** The index of the first line that it covers, or before which it inserts. */
  readonly at: number;
  /** The same, according to its header. */
  readonly statedAt: number | undefined;
}

/** Places each hunk at its header's line, or else at the only place where it matches exactly. */
export function placeHunks(
  path: string,
  fileLines: readonly string[],
  hunks: readonly NumberedHunk[],
  strict: boolean,
): PlacedHunk[] {
  const finder = new LineFinder(path, fileLines.map(withoutBom));
  let previousEnd = 0;

  return hunks.map((hunk) => {
    const placed = place(hunk);
    previousEnd = placed.at + placed.lines.filter(isOld).length;
    return placed;
  });

  function place({ number, ...hunk }: NumberedHunk): PlacedHunk {
    const lines = hunkBody(hunk);
    const run = lines.filter(isOld).map(({ text }) => withoutBom(text));
    // With no old lines, a header names the line to insert after.
    const statedAt = hunk.range && hunk.range.oldStart - (run.length > 0 ? 1 : 0);
    if (statedAt !== undefined && finder.matchesAt(run, statedAt)) {
      return { number, lines, statedAt, at: statedAt };
    }

    const name = `hunk ${number} of ${path}`;
    if (strict) {
      const why = hunk.range ? `at line ${hunk.range.oldStart}` : 'as its header names no line';
      throw new Refusal('no-match', `No match for ${name} ${why}.`);
    }
    const [at, second] = hunk.anchors ? placesInEnvelope(hunk, run, name) : finder.find(run);
    if (at === undefined) {
      throw new Refusal('no-match', `No match for ${name}: ${whyNot(finder.firstMissing(run))}.`);
    }
    if (second !== undefined) {
      const why =
        run.length > 0 ? `it fits at lines ${at + 1} and ${second + 1}` : 'it has no context';
      throw new Refusal('ambiguous', `The place for ${name} is ambiguous: ${why}.`);
    }
    return { number, lines, statedAt, at };
  }

  function placesInEnvelope(
    { anchors = [], endsFile }: Hunk,
    run: string[],
    name: string,
  ): number[] {
    if (endsFile) {
      const at = fileLines.length - run.length;
      if (finder.matchesAt(run, at)) return [at];
      throw new Refusal('no-match', `No match for ${name} at the end of the file.`);
    }
    let named: number[] = [];
    let from = 0;
    for (const anchor of anchors) {
      named = finder.named(anchor, from);
      if (named[0] === undefined) {
        throw new Refusal('no-match', `No match for ${name}: ${whyNot(anchor)}.`);
      }
      from = named[0] + 1;
    }
    if (run.length === 0 && named.length > 0) return named.map((line) => line + 1);
    const places = finder.find(run, from);
    // Models often repeat the line after `@@` as the first line of the hunk.
    if (places.length === 0 && finder.matchesAt(run, from - 1)) return [from - 1];
    if (places.length === 0 && from > 0 && finder.find(run).length > 0) {
      throw new Refusal('no-match', `No match for ${name} below line ${from}, which its @@ names.`);
    }
    // An envelope lists its hunks in the order of the file, which may tell two places apart.
    const later =
      places.length > 1 && run.length > 0 ? finder.find(run, Math.max(from, previousEnd)) : [];
    return later.length === 1 ? later : places;
  }
}

function whyNot(missing: string | undefined): string {
  if (missing === undefined) return 'the file does not have its lines in that order';
  const shown = missing.length > 80 ? `${missing.slice(0, 80)}…` : missing;
  return `the file has no line ${JSON.stringify(shown)}`;
}
