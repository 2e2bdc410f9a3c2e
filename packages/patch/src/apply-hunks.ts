import { isNew, isOld } from './hunk-body.js';
import type { PatchLine } from './model.js';
import { placeHunks, type NumberedHunk, type PlacedHunk } from './place-hunks.js';
import { Refusal } from './refusal.js';
import { bom, splitLines, withoutBom, type Lines } from './text-file.js';

/** Replaces the lines from `start` up to `end`. */
interface Edit {
  readonly hunk: number;
  readonly start: number;
  end: number;
  readonly added: PatchLine[];
}

/** Applies hunks whose line numbers all refer to `content`, keeping its line endings and BOM. */
export function applyHunks(
  path: string,
  content: string,
  hunks: readonly NumberedHunk[],
  strict: boolean,
): { text: string; placed: PlacedHunk[] } {
  const file = splitLines(content);
  const { endings } = file;
  const texts = file.texts.map((text, index) => (index === 0 ? withoutBom(text) : text));
  const placed = placeHunks(path, texts, hunks, strict);
  const trustEndings = spellsOutEndings(placed, file);
  const endingNear = (index: number): string =>
    endings[index] || endings[index - 1] || endings[index - 2] || '\n';

  const pieces: string[] = [];
  let next = 0;
  const copyUpTo = (end: number): void => {
    for (; next < end; next++) pieces.push(texts[next] ?? '', endingNear(next));
  };
  for (const { start, end, added } of orderedEdits(path, placed)) {
    copyUpTo(start);
    const localEnding = endingNear(end > start ? start : Math.max(start - 1, 0));
    for (const { text, ending } of added)
      pieces.push(text, (trustEndings && ending) || localEnding);
    next = end;
  }
  copyUpTo(texts.length);
  if (!endsInNewline(placed, file)) pieces.pop();

  const text = pieces.join('');
  return { text: content.startsWith(bom) ? bom + withoutBom(text) : text, placed };
}

/** Hunks may come in any order and share context, as long as what they change is distinct. */
function orderedEdits(path: string, placed: readonly PlacedHunk[]): Edit[] {
  const edits = placed.flatMap(editsOf).sort((a, b) => a.start - b.start || a.end - b.end);
  edits.forEach((edit, index) => {
    const previous = edits[index - 1];
    if (previous && (edit.start < previous.end || edit.end === previous.start)) {
      const hunks = `Hunks ${previous.hunk} and ${edit.hunk} of ${path}`;
      throw new Refusal('ambiguous', `${hunks} are ambiguous: both change line ${edit.start + 1}.`);
    }
  });
  return edits;
}

function editsOf({ number, lines, at }: PlacedHunk): Edit[] {
  const edits: Edit[] = [];
  let position = at;
  for (const line of lines) {
    if (isOld(line) && isNew(line)) {
      position++;
      continue;
    }
    let edit = edits.at(-1);
    if (edit?.end !== position) {
      edit = { hunk: number, start: position, end: position, added: [] };
      edits.push(edit);
    }
    if (line.kind === 'added') edit.added.push(line);
    else edit.end = ++position;
  }
  return edits;
}

/**
 * Models write LF whatever the file has. Git writes each line's real ending, which shows in a patch
 * that has a CRLF somewhere and is right about every old line.
 */
function spellsOutEndings(placed: readonly PlacedHunk[], { endings }: Lines): boolean {
  return (
    placed.some(({ lines }) => lines.some(({ ending }) => ending === '\r\n')) &&
    placed.every(({ lines, at }) =>
      lines.filter(isOld).every(({ ending }, offset) => ending === endings[at + offset]),
    )
  );
}

/** The file ends as it did, unless a hunk at its end marks just one side as lacking a newline. */
function endsInNewline(placed: readonly PlacedHunk[], { endings }: Lines): boolean {
  for (const { lines, at } of placed) {
    const oldLines = lines.filter(isOld);
    if (at + oldLines.length < endings.length) continue;
    const wasOpen = oldLines.at(-1)?.ending === '';
    const isOpen = lines.findLast(isNew)?.ending === '';
    if (wasOpen !== isOpen) return wasOpen;
  }
  return endings.at(-1) !== '';
}
