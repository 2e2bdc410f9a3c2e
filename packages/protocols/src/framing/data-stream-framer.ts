import { parseJson } from '../json.js';
import type { FrameSink } from './frame.js';
import { LineFramer } from './line-framer.js';

/** The `code:json` lines of AI SDK 4. Each becomes an object that holds its code and its value. */
export class DataStreamFramer extends LineFramer {
  readonly #sink: FrameSink;

  constructor(sink: FrameSink, line: number) {
    super(line);
    this.#sink = sink;
  }

  protected readLine(text: string, line: number): void {
    const part = text[1] === ':' ? parseJson(text.slice(2)) : undefined;
    if (part !== undefined) this.#sink.frame({ text, line, value: { partCode: text[0], part } });
    else if (text.trim()) this.#sink.junk(text, line);
  }
}
