import { parseJson } from '../json.js';
import { checkEventLength } from '../limits.js';
import type { Framer, FrameSink } from './frame.js';

/**
 * Finds JSON objects by their braces. That one rule reads NDJSON, a whole reply, an array that is
 * still streaming, and objects written with nothing between them.
 */
export class JsonFramer implements Framer {
  line: number;
  readonly #sink: FrameSink;
  #held = '';
  #stray = '';
  #startLine = 0;
  #depth = 0;
  #inString = false;
  #isEscaped = false;
  #previous = '';

  constructor(sink: FrameSink, line: number) {
    this.#sink = sink;
    this.line = line;
  }

  get isInsideObject(): boolean {
    return this.#depth > 0;
  }

  push(text: string): void {
    let start = 0;
    for (let index = 0; index < text.length; index++) {
      const char = text.charAt(index);
      if (char === '{' && this.#depth > 0 && this.#followsBrokenLine()) {
        this.#dispatch(text.slice(start, index));
      }
      if (this.#depth === 0) {
        this.#readBetweenObjects(char);
        start = index;
      } else if (this.#closesObject(char)) {
        this.#dispatch(text.slice(start, index + 1));
      }
      if (char === '\n') this.line++;
      this.#previous = char;
    }
    if (this.#depth > 0) this.#held += text.slice(start);
    checkEventLength(this.#held.length + this.#stray.length);
  }

  end(): void {
    if (this.#depth > 0) this.#dispatch('');
    this.#dispatchStray();
  }

  /** A brace that begins an object's second line is the next record, after one that lost its end. */
  #followsBrokenLine(): boolean {
    return this.#previous === '\n' && this.line === this.#startLine + 1;
  }

  #readBetweenObjects(char: string): void {
    if (char !== '{' && char !== '\n') {
      this.#stray += char;
      return;
    }
    this.#dispatchStray();
    if (char === '{') {
      this.#depth = 1;
      this.#startLine = this.line;
    }
  }

  #closesObject(char: string): boolean {
    if (!this.#inString) {
      if (char === '"') this.#inString = true;
      else if (char === '{') this.#depth++;
      return char === '}' && --this.#depth === 0;
    }
    if (this.#isEscaped) this.#isEscaped = false;
    else if (char === '\\') this.#isEscaped = true;
    else if (char === '"') this.#inString = false;
    // No JSON string holds a line end, so this record is broken and the next can still be read.
    return char === '\n';
  }

  #dispatch(rest: string): void {
    const text = this.#held + rest;
    checkEventLength(text.length);
    this.#held = '';
    this.#depth = 0;
    this.#inString = this.#isEscaped = false;
    this.#sink.frame({ text, value: parseJson(text), line: this.#startLine });
  }

  #dispatchStray(): void {
    const text = this.#stray.trim();
    this.#stray = '';
    if (text.endsWith('[DONE]')) this.#sink.frame({ text: '[DONE]', line: this.line });
    else if (/[^\s[\],]/.test(text)) this.#sink.junk(text, this.line);
  }
}
