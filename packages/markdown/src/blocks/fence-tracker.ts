/**
 * Follows fences by the parser's own rules, for code that has to know where they are without building
 * a tree. It imports no parser, so it adds little to a page.
 */
import { endOfFence, fenceAfterText } from '../leniencies/fences.js';
import { limits } from '../limits.js';
import { fenceOpenedBy, type IndentedLine, type OpenFence } from './fences.js';

/** A fence that a `FenceTracker` is inside. */
export interface TrackedFence extends OpenFence {
  /** The number of the line that opened it. */
  readonly line: number;
  /** What a line starts with to stay in the same quotations and list items. */
  readonly prefix: string;
}

const containerMarkers = /^(?:[ \t]*(?:> ?|(?:[-+*]|\d{1,9}[.)])[ \t]))*[ \t]*/;

/**
 * Follows the fences of a text that arrives in pieces. It keeps no tree, so it takes whatever
 * stands before an opening fence for the prefix of its container.
 */
export class FenceTracker {
  #open: TrackedFence | undefined;
  #line = '';
  #lineNumber = 0;
  #lineBefore = '';

  /** The fence that would be open if the text ended here. */
  get open(): TrackedFence | undefined {
    return this.#line ? this.#afterLine() : this.#open;
  }

  write(text: string): void {
    for (const [index, piece] of text.split('\n').entries()) {
      if (index > 0) {
        const wasOpen = this.#open;
        this.#open = this.#afterLine();
        this.#lineBefore = wasOpen ? '' : this.#line.trimEnd();
        this.#line = '';
        this.#lineNumber++;
      }
      this.#line += piece.slice(0, limits.lineHead - this.#line.length);
    }
  }

  #afterLine(): TrackedFence | undefined {
    const source = this.#line.replace(/^\ufeff|\r$/g, '');
    const open = this.#open ? { ...this.#open } : this.#openedAfterText(source);
    const inside = open && withoutPrefix(source, open.prefix);
    if (inside) return endOfFence(open, inside) ? undefined : open;

    const [markers = ''] = containerMarkers.exec(source) ?? [];
    const opened = fenceOpenedBy({ indent: 0, text: source.slice(markers.length) });
    return opened && { ...opened, line: this.#lineNumber, prefix: prefixOf(markers) };
  }

  #openedAfterText(source: string): TrackedFence | undefined {
    const opened = fenceAfterText(this.#lineBefore)?.open;
    if (!opened || /^[\s>]*(?:$|\d+[.)] |[-+*] )/.test(source)) return undefined;
    const [markers = ''] = containerMarkers.exec(this.#lineBefore) ?? [];
    return { ...opened, line: this.#lineNumber - 1, prefix: prefixOf(markers) };
  }
}

const prefixOf = (markers: string): string => markers.replace(/[^>\t]/g, ' ');

/** Nothing, if the line has left a quotation that the prefix is in. */
function withoutPrefix(source: string, prefix: string): IndentedLine | undefined {
  const [, ...quoted] = prefix.split('>');
  const [markers] = new RegExp(`^(?:[ \\t]*>){${quoted.length}}[ \\t]*`).exec(source) ?? [];
  if (markers === undefined) return undefined;
  const indent = Math.max(0, lastIndentOf(markers) - lastIndentOf(prefix));
  return { indent, text: source.slice(markers.length) };
}

const lastIndentOf = (markers: string): number =>
  markers.slice(markers.lastIndexOf('>') + 1).replaceAll('\t', '    ').length;
