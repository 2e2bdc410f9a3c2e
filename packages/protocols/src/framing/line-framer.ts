import { checkEventLength } from '../limits.js';
import type { Framer, FrameSink } from './frame.js';
import { parseJson } from '../json.js';

/** Parses an object, an array or a quoted string. A bare number or word may well be text. */
export const parseData = (data: string): unknown =>
  /^\s*[{["]/.test(data) ? parseJson(data) : undefined;

/** A framer that works on whole, numbered lines. */
export abstract class LineFramer implements Framer {
  protected readonly sink: FrameSink;
  #line: number;
  #partialLine = '';

  constructor(sink: FrameSink, firstLine: number) {
    this.sink = sink;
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

/** One frame for each line that is not blank, whether it is JSON or not. */
export class NdjsonFramer extends LineFramer {
  protected readLine(text: string, line: number): void {
    if (text.trim()) this.sink.frame({ text, value: parseData(text), line });
  }
}

/** The `code:json` lines of AI SDK 4. Each becomes an object that holds its code and its value. */
export class DataStreamFramer extends LineFramer {
  protected readLine(text: string, line: number): void {
    const part = text[1] === ':' ? parseJson(text.slice(2)) : undefined;
    if (part !== undefined) this.sink.frame({ text, line, value: { partCode: text[0], part } });
    else if (text.trim()) this.sink.junk(text, line);
  }
}
