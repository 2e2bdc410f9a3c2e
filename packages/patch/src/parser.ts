import { anchorsOf, readEnvelopeLine, type EnvelopeLine } from './envelope.js';
import { describeSides, prefixesOf, readGitNames, readName, type Prefixes } from './file-names.js';
import type { FilePatch, Hunk, HunkRange, LineKind, PatchLine } from './model.js';

const rangePattern = /^@@+ *-(\d+)(?:, ?(\d+))? +\+(\d+)(?:, ?(\d+))?/;
/** The lines that git writes between `diff --git` and the hunks. */
const gitHeader =
  /^(new file mode|deleted file mode|old mode|new mode|(?:rename|copy) (?:from|to)|index|(?:dis)?similarity index) (.*)/;

function readRange(header: string): HunkRange | undefined {
  const match = rangePattern.exec(header);
  if (!match) return undefined;
  const number = (group: number): number => Number(match[group] ?? 1);
  return { oldStart: number(1), oldCount: number(2), newStart: number(3), newCount: number(4) };
}

function readGitHeader(file: FilePatch, line: string): void {
  const [, key = '', value = ''] = gitHeader.exec(line) ?? [];
  if (/(mode|index)$/.test(key) && /\b1[26]0000$/.test(value)) file.unsupported = 'link';
  if (key === 'new file mode' || key === 'new mode') file.mode = value.trim();
  if (key === 'new file mode') file.action = 'create';
  else if (key === 'deleted file mode') file.action = 'delete';
  else if (key.endsWith(' to')) file.path = readName(value);
  else if (key.endsWith(' from')) {
    file.action = key === 'copy from' ? 'copy' : 'rename';
    file.from = readName(value);
  }
}

const kindByMarker: Record<string, LineKind> = { ' ': 'context', '+': 'added', '-': 'removed' };
/** What other tools print between two files. */
const separator = /^(diff -|Index: |={20,}$|index [\da-f]+\.\.[\da-f]+)/;

/**
 * Reads a unified diff, a git diff or a `*** Begin Patch` envelope piece by piece. It never throws
 * and never trusts a hunk's counts.
 * `files`, their hunks and their lines only ever grow at the end, so a view can draw what is new.
 */
export class PatchParser {
  readonly files: FilePatch[] = [];
  /** Lines before the first file or hunk, such as a commit message. */
  readonly preamble: string[] = [];

  #unfinished = '';
  #started = false;
  /** Lines whose meaning depends on what follows them. */
  #waiting: string[] = [];
  #blankLines = 0;
  #file: FilePatch | undefined;
  #hunk: Hunk | undefined;
  /** The file whose `diff --git` header is being read. */
  #gitFile: FilePatch | undefined;
  /** Headers end in CRLF, so the patch's own line ends say nothing about the file's. */
  #crlfHeaders = false;
  #gitNames = '';
  #prefixes: Prefixes | undefined;
  /** The current file was named by a line of an envelope. */
  #isEnvelopeFile = false;
  #isEnvelopeOpen = false;

  /** Whether an envelope has begun and not ended. */
  get isEnvelopeOpen(): boolean {
    return this.#isEnvelopeOpen;
  }

  /** The line that is still arriving, if it is certain to belong to the current hunk. */
  get partialLine(): PatchLine | undefined {
    const text = this.#unfinished;
    const kind = kindByMarker[text.charAt(0)];
    const mayBeHeader = this.#waiting.length > 0 || '--- '.startsWith(text.slice(0, 4));
    if (!this.#hunk || !kind || mayBeHeader) return undefined;
    return { kind, text: text.slice(1), ending: '\n' };
  }

  write(text: string): void {
    let start = !this.#started && text.startsWith('\uFEFF') ? 1 : 0;
    this.#started ||= text !== '';
    for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', start)) {
      this.#waiting.push(this.#unfinished + text.slice(start, end));
      this.#unfinished = '';
      this.#drain(false);
      start = end + 1;
    }
    this.#unfinished += text.slice(start);
  }

  /** Reads what was held back. Nothing may be written afterwards. */
  end(): void {
    if (this.#unfinished) this.#waiting.push(this.#unfinished);
    this.#unfinished = '';
    this.#drain(true);
  }

  #drain(atEnd: boolean): void {
    while (this.#waiting.length > 0) {
      const used = this.#readWaiting(atEnd);
      if (used === 0) return;
      this.#waiting.splice(0, used);
    }
  }

  /** Returns how many of the waiting lines it used: none while it needs to see more. */
  #readWaiting(atEnd: boolean): number {
    const [line = '', second, third] = this.#waiting;
    // Only an envelope's own lines end its hunks.
    const mayBeHeader = !(this.#isEnvelopeFile && this.#hunk);
    if (mayBeHeader && line.startsWith('--- ')) {
      if (second === undefined && !atEnd) return 0;
      if (second?.startsWith('+++ ')) {
        // In a hunk, the pair may also replace a line that starts with `-- ` by one with `++ `.
        if (this.#hunk && third === undefined && !atEnd) return 0;
        if (!this.#hunk || third?.startsWith('@@')) {
          this.#readSides(line, second);
          return 2;
        }
      }
    } else if (mayBeHeader && this.#hunk && withoutCr(line) === '-- ') {
      // `git format-patch` signs off with this line and its version.
      if (second === undefined && !atEnd) return 0;
      if (/^\d+\.\d+/.test(second ?? '')) {
        this.#closeFile();
        return 2;
      }
    }
    this.#readLine(line);
    return 1;
  }

  #readLine(raw: string): void {
    const line = withoutCr(raw);
    const kind = kindByMarker[line.charAt(0)];
    const envelopeLine = line.startsWith('***') && readEnvelopeLine(line);
    if (envelopeLine) {
      this.#crlfHeaders = line !== raw;
      this.#readEnvelopeLine(envelopeLine);
    } else if (line === '') {
      if (this.#hunk) this.#blankLines++;
    } else if (kind && this.#hunk) {
      this.#addLine(kind, raw.slice(1));
    } else if (line.startsWith('@@')) {
      this.#crlfHeaders = line !== raw;
      this.#openHunk(line);
    } else if (this.#isEnvelopeFile && !line.startsWith('\\ ')) {
      if (!this.#hunk) this.#openHunk('');
      this.#addLine(kind ?? 'unmarked', kind ? raw.slice(1) : raw);
    } else if (line.startsWith('diff --git ')) {
      const names = readGitNames(line.slice(11).trim());
      this.#gitNames = names.join();
      this.#prefixes = prefixesOf(...names, true);
      this.#gitFile = this.#openFile(describeSides(...names, this.#prefixes));
    } else if (/^diff --(cc|combined) /.test(line)) {
      const path = readName(line.replace(/^diff \S+/, ''));
      this.#gitFile = this.#openFile({ action: 'edit', path, unsupported: 'merge' });
    } else if (/^(Binary files .* differ|GIT binary patch)$/.test(line)) {
      this.#readBinary(line);
    } else if (this.#gitFile && gitHeader.test(line)) {
      readGitHeader(this.#gitFile, line);
    } else if (separator.test(line)) {
      this.#closeFile();
    } else if (this.#hunk) {
      if (line.startsWith('\\ ')) dropEnding(this.#hunk.lines.at(-1));
      else this.#addLine('unmarked', raw);
    } else {
      this.#readOutsideHunk(kind, raw);
    }
  }

  #readEnvelopeLine(line: EnvelopeLine): void {
    const file = this.#file;
    if (line.type === 'file') {
      this.#openFile({ action: line.action, path: line.path });
      this.#isEnvelopeFile = true;
    } else if (line.type === 'move') {
      if (file?.action !== 'edit' || file.path === line.path) return;
      Object.assign(file, { action: 'rename', from: file.path, path: line.path });
    } else if (line.type === 'end-of-file') {
      if (this.#hunk) this.#hunk.endsFile = true;
      this.#closeHunk();
    } else {
      this.#isEnvelopeOpen = line.type === 'begin';
      this.#closeFile();
    }
  }

  #readOutsideHunk(kind: LineKind | undefined, raw: string): void {
    const file = this.#file;
    const line = withoutCr(raw);
    const halfOfHeader = this.#gitFile && /^(---|\+\+\+) /.test(line);
    if (halfOfHeader || file?.unsupported === 'binary') return;
    if (kind && line !== '---' && (file || kind !== 'context')) {
      this.#crlfHeaders = line !== raw;
      this.#openHunk('');
      this.#addLine(kind, raw.slice(1));
    } else if (this.files.length === 0) {
      this.preamble.push(line);
    }
  }

  #readSides(oldLine: string, newLine: string): void {
    // Some models repeat, in a diff's way, the name that the envelope has given.
    if (this.#isEnvelopeFile) return;
    const names = [readName(oldLine.slice(4)), readName(newLine.slice(4))] as const;
    this.#prefixes = prefixesOf(...names) ?? this.#prefixes;
    const sides = describeSides(...names, this.#prefixes);
    const file = this.#gitFile;
    const saysWhatHappens = file && (file.action !== 'edit' || file.mode !== undefined);
    const repeatsGitNames = names.join() === this.#gitNames;
    // A header that needs no hunks, such as a rename, may be followed by another file's plain diff.
    if (!file || (saysWhatHappens && !repeatsGitNames && !sameFile(sides.path, file.path)))
      this.#openFile(sides);
    else if (file.action === 'edit') Object.assign(file, sides);
    this.#gitFile = undefined;
  }

  #readBinary(line: string): void {
    const [oldName = '', newName = ''] = line.slice(13, -7).split(' and ');
    const file = this.#gitFile ?? this.#openFile(describeSides(oldName, newName));
    file.unsupported = 'binary';
    this.#gitFile = undefined;
  }

  #openFile(header: Pick<FilePatch, 'action' | 'path' | 'from' | 'unsupported'>): FilePatch {
    const file = { ...header, hunks: [], added: 0, removed: 0 };
    this.#closeFile();
    this.#file = file;
    this.files.push(file);
    return file;
  }

  #openHunk(header: string): void {
    const file = this.#file ?? this.#openFile({ action: 'edit', path: '' });
    if (header.startsWith('@@@')) file.unsupported = 'merge';
    this.#closeHunk();
    const range = readRange(header);
    const anchors = this.#isEnvelopeFile && anchorsOf(range ? '' : header, file.hunks.at(-1));
    this.#hunk = { header, range, lines: [], ...(anchors && { anchors }) };
    file.hunks.push(this.#hunk);
  }

  #closeFile(): void {
    this.#closeHunk();
    this.#file = undefined;
    this.#isEnvelopeFile = false;
  }

  #closeHunk(): void {
    this.#hunk = this.#gitFile = undefined;
    this.#blankLines = 0;
  }

  #addLine(kind: LineKind, raw: string): void {
    const file = this.#file;
    const lines = this.#hunk?.lines;
    if (!file || !lines) return;
    // Empty lines are context only once something follows them in the hunk.
    const blankKind = kind === 'unmarked' ? kind : 'context';
    for (; this.#blankLines > 0; this.#blankLines--) {
      lines.push({ kind: blankKind, text: '', ending: '\n' });
    }
    const content = this.#crlfHeaders ? withoutCr(raw) : raw;
    const text = withoutCr(content);
    lines.push({ kind, text, ending: text === content ? '\n' : '\r\n' });
    if (kind === 'added') file.added++;
    if (kind === 'removed') file.removed++;
  }
}

/** Reads a whole patch. */
export function parsePatch(patch: string): FilePatch[] {
  const parser = new PatchParser();
  parser.write(patch);
  parser.end();
  return parser.files;
}

function withoutCr(line: string): string {
  return line.endsWith('\r') ? line.slice(0, -1) : line;
}

function dropEnding(line: PatchLine | undefined): void {
  if (!line) return;
  if (line.ending === '\r\n') line.text += '\r';
  line.ending = '';
}

function sameFile(one: string, other: string): boolean {
  return one === other || one.replace(/^[ab]\//, '') === other.replace(/^[ab]\//, '');
}
