import { ENVIRONMENT, formulaAt } from '../leniencies/formulas.js';
import { dunderAt, facesItsPunctuation } from '../leniencies/spans.js';
import { limits } from '../limits.js';
import { CJK, punctuation } from './characters.js';
import type { Inline } from './inline.js';
import { inlineTag } from './tags.js';

/** A stretch of source that marked must not read, and what it stands for. */
export interface Atom {
  start: number;
  end: number;
  node: Inline;
}

export interface Opener {
  /** A run of `*`, `_` or `~`, a bracket, `![` or a tag's name. */
  mark: string;
  start: number;
  /** Whether a closer is to be expected, as it is not in `2*n` or `rows[`. */
  likely: boolean;
}

/** Syntax that runs to the end of live text. */
export type Unfinished =
  | { type: 'code'; ticks: string }
  | { type: 'formula' }
  /** A bracket closed at `at`, and what follows is or may become an address. */
  | { type: 'address' | 'label'; opener: Opener; at: number };

export interface Scan {
  atoms: Atom[];
  openers: Opener[];
  unfinished?: Unfinished;
  isTooDeep: boolean;
}

const FILE_NAME = /[\p{L}\d_.$#@~+-]+/u.source;
/** A folder's name may hold spaces and brackets, as "Program Files (x86)" does. */
const FOLDER_END = /(?: [\w()]+){1,2}(?=\\)/.source;
const PATH_START = /(?<![\w\\])(?:[A-Za-z]:|\.\.?|%\w+%|\\\\[\w.-]+)/.source;
const syntax = new RegExp(
  [
    `${PATH_START}(?:\\\\${FILE_NAME}(?:${FOLDER_END})?)+`,
    ENVIRONMENT,
    /`+|\*+|_+|~+|\$\$?|\\[^]|!?\[|\]|<[^\s<>][^<>]*>/.source,
    `https?://[^\\s<*~\`\\]${CJK}]*(?<!_)`,
  ].join('|'),
  'gu',
);
const footnoteMark = /\[\^([^\s[\]]+)\](?!\()/y;
const ADDRESS = /\(\s*(?:<[^<>\n]*>|(?:\\.|[^\s()\\]|\([^\s()]*\))*)/.source;
const address = new RegExp(`${ADDRESS}(?:\\s+(?:"[^"]*"|'[^']*'))?\\s*\\)`, 'y');
const halfAddress = new RegExp(`${ADDRESS}(?:[(<][^()]*|\\s+(?:"[^"]*"?|'[^']*'?)?)?$`, 'y');
const halfReference = /(?:\[[^[\]]{0,40})?$/y;
const endsOperand = /[\p{sc=Latn}\p{sc=Grek}\d)\]/\\]/u;

function matchAt(pattern: RegExp, source: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(source);
}

/**
 * One quick pass over inline source, ahead of marked. It finds what marked would misread, and what
 * is still open at the end. It only has to guess well: marked has the last word on emphasis.
 */
export function scanInline(source: string, live: boolean): Scan {
  const scanner = new Scanner(source, live);
  scanner.run();
  return scanner;
}

class Scanner implements Scan {
  readonly atoms: Atom[] = [];
  readonly openers: Opener[] = [];
  unfinished?: Unfinished;
  isTooDeep = false;
  #position = 0;
  readonly #source: string;
  readonly #live: boolean;

  constructor(source: string, live: boolean) {
    this.#source = source;
    this.#live = live;
  }

  run(): void {
    for (let match; !this.unfinished && (match = matchAt(syntax, this.#source, this.#position));) {
      this.#position = syntax.lastIndex;
      this.#read(match[0], match.index);
      this.isTooDeep = this.openers.length > limits.inlineDepth;
      if (this.isTooDeep) return;
    }
  }

  #read(mark: string, start: number): void {
    switch (mark[0]) {
      case '`':
        return this.#readCode(mark, start);
      case '*':
      case '_':
      case '~':
        return this.#readDelimiter(mark, start);
      case '$':
        return this.#readFormula(mark, start);
      case '\\':
        if (mark.startsWith('\\begin')) return this.#readFormula(mark, start);
        if (mark.length > 2) break;
        return mark === '\\(' || mark === '\\[' ? this.#readFormula(mark, start) : undefined;
      case '!':
      case '[':
        return this.#openBracket(mark, start);
      case ']':
        return this.#closeBracket(start);
      case '<':
        return this.#readTag(mark, start);
    }
    // What is left is an address, which marked will link, or a Windows path.
    if (!mark.includes('://')) this.#addAtom(mark, start, this.#position);
  }

  #addAtom(node: Inline, start: number, end: number): void {
    this.atoms.push({ node, start, end });
    this.#position = end;
  }

  #followsOperand(start: number): boolean {
    return start > 0 && endsOperand.test(this.#source.charAt(start - 1));
  }

  #readCode(ticks: string, start: number): void {
    const runs = /`+/g;
    runs.lastIndex = this.#position;
    for (let run; (run = runs.exec(this.#source));) {
      if (run[0] !== ticks) continue;
      this.#position = runs.lastIndex;
      return;
    }
    if (this.#live && !/[A-Za-z]/.test(this.#source.charAt(start - 1))) {
      this.unfinished = { type: 'code', ticks };
    }
  }

  #readFormula(opener: string, start: number): void {
    const found = formulaAt(this.#source, start, opener, this.#live);
    if (!found) return;
    this.#addAtom(found.formula, start, found.end);
    if (found.formula.open) this.unfinished = { type: 'formula' };
  }

  #readDelimiter(run: string, start: number): void {
    const { openers } = this;
    const source = this.#source;
    const before = source[start - 1] ?? ' ';
    const after = source[this.#position] ?? ' ';
    const name = run === '__' && dunderAt(source, start);
    if (name) return this.#addAtom(name, start, start + name.length);
    const isProduct = run === '*' && /\d\d/.test(before + after);
    if (isProduct || run.length > limits.inlineDepth || (run[0] === '~' && run !== '~~')) {
      return this.#addAtom(run, start, this.#position);
    }
    let canOpen = flanks(run, after, before, true);
    let canClose = flanks(run, before, after, false);
    if (run[0] === '_' && canOpen && canClose) {
      canOpen = punctuation.test(before);
      canClose = punctuation.test(after);
    }

    let left = run.length;
    while (canClose && left > 0) {
      const index = openers.findLastIndex(({ mark }) => mark[0] === run[0]);
      const opener = openers[index];
      // CommonMark's rule of three keeps "*a**b" from closing at the double star.
      if (!opener || (canOpen && opener.mark.length + run.length === 3)) break;
      const used = Math.min(left, opener.mark.length);
      left -= used;
      opener.mark = opener.mark.slice(used);
      openers.length = opener.mark ? index + 1 : index;
    }
    if (canOpen && left > 0) {
      const isWildcard = run.length === 1 && /[.,;:)/]/.test(after);
      const likely = !isWildcard && !this.#followsOperand(start);
      openers.push({ mark: run.slice(0, left), start, likely });
    }
  }

  #openBracket(mark: string, start: number): void {
    const bracket = this.#position - 1;
    const label = matchAt(footnoteMark, this.#source, bracket)?.[1];
    if (label) return this.#addAtom({ type: 'note', label }, bracket, footnoteMark.lastIndex);
    this.openers.push({ mark, start, likely: mark === '![' || !this.#followsOperand(start) });
  }

  #closeBracket(at: number): void {
    const { openers } = this;
    const source = this.#source;
    const position = this.#position;
    const index = openers.findLastIndex(({ mark }) => mark.endsWith('['));
    const opener = openers[index];
    if (!opener) return;
    if (matchAt(address, source, position)) {
      this.#position = address.lastIndex;
      openers.length = index;
    } else if (this.#live && matchAt(halfAddress, source, position)) {
      this.unfinished = { type: 'address', opener, at };
      openers.length = index;
    } else {
      if (this.#live && opener.likely && matchAt(halfReference, source, position)) {
        this.unfinished = { type: 'label', opener, at };
      }
      openers.splice(index, 1);
    }
  }

  #readTag(tag: string, start: number): void {
    const [, slash, written] = inlineTag.exec(tag) ?? [];
    const name = written?.toLowerCase();
    if (!name) {
      // Only tags and autolinks hide what they hold. In "a <b *c* d> e" it is just a comparison.
      if (!/^<(?:\S*|[^=]*=["'][^]*)>$/.test(tag)) this.#position = start + 1;
    } else if (slash) {
      const index = this.openers.findLastIndex(({ mark }) => mark === name);
      if (index >= 0) this.openers.length = index;
    } else if (name !== 'br') {
      this.openers.push({ mark: name, start, likely: true });
    }
  }
}

/** Whether a delimiter can belong to the text on its inner side. */
function flanks(run: string, inner: string, outer: string, opens: boolean): boolean {
  if (/\s/.test(inner)) return false;
  return (
    !punctuation.test(inner) ||
    /\s/.test(outer) ||
    punctuation.test(outer) ||
    facesItsPunctuation(run, inner, outer, opens)
  );
}
