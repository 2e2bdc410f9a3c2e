import { checkEventLength } from '../limits.js';
import type { Framer } from './frame.js';

/** A framer that works on whole, numbered lines. */
export abstract class LineFramer implements Framer {
  #line: number;
  #partialLine = '';

  constructor(firstLine: number) {
    this.#line = firstLine;
  }

  push(text: string): void {
    let start = 0;
    for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', start)) {
      const line = this.#partialLine + text.slice(start, end);
      this.#partialLine = '';
      checkEventLength(line.length);
      this.readLine(line, this.#line++);
      start = end + 1;
    }
    this.#partialLine += text.slice(start);
    checkEventLength(this.#partialLine.length);
  }

  /** Supplies the line end and the blank line that a last event may lack. */
  end(): void {
    this.push('\n\n');
  }

  protected abstract readLine(text: string, line: number): void;
}
