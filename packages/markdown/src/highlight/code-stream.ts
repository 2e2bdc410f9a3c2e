import { limits } from '../limits.js';
import type { Context, Grammar, Span } from './spans.js';

const LINES_PER_CHUNK = 8;

/**
 * Highlights code that arrives in pieces, a chunk of a few lines at a time. Where a chunk ends
 * depends on the text alone, so the spans are the same however the code was cut into pieces.
 */
export class CodeStream {
  #unsettled = '';
  #settledLines = 0;
  #startsMidLine = false;
  #context?: Context;

  constructor(private readonly grammar?: Grammar) {}

  /** Lines so far. A final line feed does not start another. */
  get lineCount(): number {
    return this.#settledLines + this.#unsettled.replace(/\n$/, '').split('\n').length;
  }

  /** Adds code. Gives the chunks that this settles, and last the chunk that may still change. */
  write(delta: string): Span[][] {
    const chunks: Span[][] = [];
    let text = this.#unsettled + delta;
    for (let length; (length = chunkLength(text)) < text.length; text = text.slice(length)) {
      chunks.push(this.#spansOf(text.slice(0, length), true));
    }
    this.#unsettled = text;
    chunks.push(this.#spansOf(text, false));
    return chunks;
  }

  #spansOf(chunk: string, settle: boolean): Span[] {
    const endsLine = chunk.endsWith('\n');
    const lines = (endsLine ? chunk.slice(0, -1) : chunk).split('\n');
    // The end of an overlong line is as plain as its start.
    const plainStart = this.#startsMidLine ? lines.splice(0, 1, '').join('') : '';
    const result = this.grammar?.resume(lines, this.#context);
    if (settle) {
      this.#context = result?.context;
      this.#settledLines += endsLine ? lines.length : lines.length - 1;
      this.#startsMidLine = !endsLine;
    }
    if (!result) return chunk ? [{ text: chunk }] : [];

    const spans: Span[] = [];
    const add = ({ text, kind }: Span): void => {
      const last = spans.at(-1);
      // White space has no colour, so it can join its neighbour and save a node.
      if (last && (last.kind === kind || !text.trim())) last.text += text;
      else if (text) spans.push({ text, kind });
    };
    add({ text: plainStart });
    result.lines.forEach((line, index) => {
      line.forEach(add);
      if (endsLine || index < lines.length - 1) add({ text: '\n' });
    });
    return spans;
  }
}

/** A chunk ends after some lines, or inside a line that is too long to lay out again and again. */
function chunkLength(text: string): number {
  let end = 0;
  for (let line = 0; line < LINES_PER_CHUNK; line++) {
    const lineFeed = text.slice(end, end + limits.run + 1).indexOf('\n');
    if (lineFeed < 0) {
      const cut = end + limits.run;
      return /[\ud800-\udbff]/.test(text.charAt(cut - 1)) ? cut + 1 : cut;
    }
    end += lineFeed + 1;
  }
  return end;
}
