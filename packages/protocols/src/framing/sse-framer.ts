import { checkEventLength } from '../limits.js';
import type { FrameSink } from './frame.js';
import { JsonFramer } from './json-framer.js';
import { LineFramer, parseData } from './line-framer.js';

/**
 * Server-sent events. Unlike a strict parser, it counts lines, reads bare JSON between events (as
 * Gemini sends its errors), and keeps events that lack their blank line.
 */
export class SseFramer extends LineFramer {
  readonly #keepsPadding: boolean;
  readonly #bareJson: JsonFramer;
  #event: string | undefined;
  #data: string | undefined;
  #dataLine = 0;

  constructor(sink: FrameSink, line: number, keepsPadding: boolean) {
    super(sink, line);
    this.#keepsPadding = keepsPadding;
    this.#bareJson = new JsonFramer(sink, line);
  }

  override end(): void {
    super.end();
    this.#bareJson.end();
  }

  protected readLine(text: string, line: number): void {
    if (text.startsWith('data:')) {
      this.#readData(text.slice(text[5] === ' ' && !this.#keepsPadding ? 6 : 5), line);
    } else if (text.trim() === '') {
      this.#dispatch();
    } else if (text.startsWith('event:')) {
      if (this.#event !== undefined) this.#dispatch();
      this.#event = text.slice(6).trim();
    } else if (this.#bareJson.isInsideObject || /^\s*\[?\{/.test(text)) {
      this.#dispatch();
      this.#bareJson.line = line;
      this.#bareJson.push(`${text}\n`);
    } else if (!/^(:|id:|retry:|(data|event|id)$)/.test(text)) {
      this.sink.junk(text, line);
    }
  }

  #readData(data: string, line: number): void {
    if (this.#bareJson.isInsideObject) this.#bareJson.end();
    // Some servers end an event with a single line end. Joining two whole objects would lose both.
    const followsOneLine = this.#data !== undefined && this.#dataLine === line - 1;
    if (followsOneLine && typeof parseData(this.#data ?? '') === 'object') this.#dispatch();
    if (this.#data === undefined) this.#dataLine = line;
    this.#data = this.#data === undefined ? data : `${this.#data}\n${data}`;
    checkEventLength(this.#data.length);
  }

  #dispatch(): void {
    const text = this.#data;
    const event = this.#event;
    this.#data = this.#event = undefined;
    if (text === undefined || (!text && !event)) return;
    this.sink.frame({ text, value: parseData(text), event, line: this.#dataLine });
  }
}
