import { parseJson } from '../json.js';
import { checkEventLength } from '../limits.js';
import type { Framer, FrameSink } from './frame.js';
import { JsonFramer } from './json-framer.js';

const parseData = (data: string): unknown => (/^\s*[{["]/.test(data) ? parseJson(data) : undefined);

/**
 * Server-sent events. Unlike a strict parser, it counts lines, reads bare JSON between events (as
 * Gemini sends its errors), and keeps events that lack their blank line.
 */
export class SseFramer implements Framer {
  readonly #sink: FrameSink;
  readonly #bareJson: JsonFramer;
  #line: number;
  #partialLine = '';
  #event: string | undefined;
  #data: string | undefined;
  #dataLine = 0;

  constructor(sink: FrameSink, line: number) {
    this.#sink = sink;
    this.#line = line;
    this.#bareJson = new JsonFramer(sink, line);
  }

  push(text: string): void {
    let start = 0;
    for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', start)) {
      this.#readLine(this.#partialLine + text.slice(start, end));
      this.#partialLine = '';
      this.#line++;
      start = end + 1;
    }
    this.#partialLine += text.slice(start);
    checkEventLength(this.#partialLine.length);
  }

  end(): void {
    this.push('\n\n');
    this.#bareJson.end();
  }

  #readLine(line: string): void {
    if (line === '') {
      this.#dispatch();
    } else if (line.startsWith('data:')) {
      this.#readData(line.slice(line[5] === ' ' ? 6 : 5));
    } else if (line.startsWith('event:')) {
      if (this.#event !== undefined) this.#dispatch();
      this.#event = line.slice(6).trim();
    } else if (this.#bareJson.isInsideObject || /^\s*\[?\{/.test(line)) {
      this.#dispatch();
      this.#bareJson.line = this.#line;
      this.#bareJson.push(`${line}\n`);
    } else if (line.trim() === '') {
      this.#dispatch();
    } else if (!/^(:|id:|retry:|(data|event|id)$)/.test(line)) {
      this.#sink.junk(line, this.#line);
    }
  }

  #readData(data: string): void {
    if (this.#bareJson.isInsideObject) this.#bareJson.end();
    // Some servers end an event with a single line end. Joining two whole objects would lose both.
    const followsOneLine = this.#data !== undefined && this.#dataLine === this.#line - 1;
    if (followsOneLine && typeof parseData(this.#data ?? '') === 'object') this.#dispatch();
    if (this.#data === undefined) this.#dataLine = this.#line;
    this.#data = this.#data === undefined ? data : `${this.#data}\n${data}`;
    checkEventLength(this.#data.length);
  }

  #dispatch(): void {
    const text = this.#data;
    const event = this.#event;
    this.#data = this.#event = undefined;
    if (text) this.#sink.frame({ text, value: parseData(text), event, line: this.#dataLine });
  }
}
