/**
 * What opens and closes a fence. The block parser asks these rules, and so does `FenceTracker`, for
 * code that has to know where fences are without building a tree. This module imports no parser.
 */
import { limits } from '../limits.js';

export interface OpenFence {
  /** The marks that opened it. */
  fence: string;
  language: string;
  /** Columns before the marks, inside the fence's container. */
  indent: number;
  /** Fences that are open inside a fence of markdown. */
  nested: number;
}

/** A line inside its container: columns of white space, and the text after them. */
export interface IndentedLine {
  readonly indent: number;
  readonly text: string;
}

/** Whether a line ends a fence. A rule may count the fences inside it, in `nested`. */
export type ClosingRule = (open: OpenFence, line: IndentedLine) => boolean;

const fenceLine = /^(`{3,}(?=[^`]*$)|~{3,})[ \t]*(\S*)/;

export const isDiff = ({ language }: Pick<OpenFence, 'language'>): boolean =>
  /^(?:diff|patch)$/i.test(language);

export function fenceOpenedBy({ text, indent }: IndentedLine): OpenFence | undefined {
  const [, fence, language = ''] = fenceLine.exec(text) ?? [];
  return fence ? { fence, language, indent, nested: 0 } : undefined;
}

/** CommonMark's rule, by which other programs read what we write. */
export const closesInCommonMark: ClosingRule = (open, line) =>
  line.indent <= 3 && line.text.startsWith(open.fence) && fenceOpenedBy(line)?.language === '';

/** In a diff, a fence that is indented further than the opening one is a line of context. */
const isAtFenceIndent = (open: OpenFence, line: IndentedLine): boolean =>
  line.indent <= (isDiff(open) ? open.indent : 3);

/** Whether an unfinished line may yet turn out to close a fence. */
export const mayCloseFence = (open: OpenFence, line: IndentedLine): boolean =>
  isAtFenceIndent(open, line) &&
  /^(?:`*|~*)[ \t]*$/.test(line.text) &&
  line.text[0] === open.fence[0];

/** The rule for what models write. */
export const closesFence: ClosingRule = (open, line) => {
  if (!line.text.startsWith(open.fence) || !isAtFenceIndent(open, line)) return false;
  const inner = fenceOpenedBy(line);
  if (!inner) return false;
  if (inner.language) {
    // Writers wrap a markdown file in three backticks although it holds fences of its own.
    const holdsProse = /^(?:markdown|mdx?|te?xt|)$/i.test(open.language);
    if (holdsProse && line.text.startsWith(inner.fence + inner.language)) open.nested++;
    return false;
  }
  if (open.nested === 0) return true;
  open.nested--;
  return false;
};

/** A fence that a `FenceTracker` is inside. */
export interface TrackedFence extends OpenFence {
  /** The number of the line that opened it. */
  readonly line: number;
  /** What a line starts with to stay in the same quotations and list items. */
  readonly margin: string;
}

const containerMarkers = /^(?:[ \t]*(?:> ?|(?:[-+*]|\d{1,9}[.)])[ \t]))*[ \t]*/;

/**
 * Follows the fences of a text that arrives in pieces. It keeps no tree, so it takes whatever
 * stands before an opening fence for the margin of its container.
 */
export class FenceTracker {
  #open: TrackedFence | undefined;
  #line = '';
  #lineNumber = 0;
  readonly #closes: ClosingRule;

  constructor(closes = closesFence) {
    this.#closes = closes;
  }

  /** The fence that would be open if the text ended here. */
  get open(): TrackedFence | undefined {
    return this.#line ? this.#afterLine() : this.#open;
  }

  write(text: string): void {
    for (const [index, piece] of text.split('\n').entries()) {
      if (index > 0) {
        this.#open = this.#afterLine();
        this.#line = '';
        this.#lineNumber++;
      }
      this.#line += piece.slice(0, limits.lineHead - this.#line.length);
    }
  }

  #afterLine(): TrackedFence | undefined {
    const source = this.#line.replace(/^\ufeff|\r$/g, '');
    const open = this.#open && { ...this.#open };
    const inside = open && withoutMargin(source, open.margin);
    if (inside) return this.#closes(open, inside) ? undefined : open;

    const [markers = ''] = containerMarkers.exec(source) ?? [];
    const opened = fenceOpenedBy({ indent: 0, text: source.slice(markers.length) });
    const margin = markers.replace(/[^>\t]/g, ' ');
    return opened && { ...opened, line: this.#lineNumber, margin };
  }
}

/** Nothing, if the line has left a quotation that the margin is in. */
function withoutMargin(source: string, margin: string): IndentedLine | undefined {
  const [, ...quoted] = margin.split('>');
  const [markers] = new RegExp(`^(?:[ \\t]*>){${quoted.length}}[ \\t]*`).exec(source) ?? [];
  if (markers === undefined) return undefined;
  const indent = Math.max(0, lastIndentOf(markers) - lastIndentOf(margin));
  return { indent, text: source.slice(markers.length) };
}

const lastIndentOf = (markers: string): number =>
  markers.slice(markers.lastIndexOf('>') + 1).replaceAll('\t', '    ').length;
