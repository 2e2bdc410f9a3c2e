import { parseJson } from '../json.js';
import { checkEventLength } from '../limits.js';
import { opensLikeJson, type FrameSink } from './frame.js';
import { JsonFramer } from './json-framer.js';
import { LineFramer, parseData } from './line-framer.js';

/**
 * Server-sent events. Unlike a strict parser, it counts lines, reads bare JSON between events (as
 * Gemini sends its errors), and keeps events that lack their blank line. Unless the framing was
 * stated, it also keeps the lines of a token that was written with its line breaks as they are.
 */
export class SseFramer extends LineFramer {
  readonly #keepsPadding: boolean;
  readonly #bareJson: JsonFramer;
  #event: string | undefined;
  #data: string | undefined;
  #dataLine = 0;
  readonly #isStrict: boolean;
  /** The last event, if it was not whole JSON, and so may go on after a blank line. */
  #unfinished: { event: string | undefined } | undefined;
  #blankLines: number | undefined;
  #lastBlankLine = -1;
  #hadEmptyData = false;

  constructor(sink: FrameSink, line: number, keepsPadding: boolean, isStrict: boolean) {
    super(sink, line);
    this.#isStrict = isStrict;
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
    } else if (text === '') {
      if (this.#lastBlankLine === line - 1 && this.#blankLines !== undefined) this.#blankLines++;
      this.#lastBlankLine = line;
      this.#dispatch();
    } else if (text.startsWith('event:')) {
      if (this.#event !== undefined) this.#dispatch();
      this.#event = text.slice(6).trim();
    } else if (this.#continuesToken(text, line)) {
      checkEventLength((this.#data += `\n${text}`).length);
    } else if (text.trim() === '') {
      this.#dispatch();
    } else if (this.#bareJson.isInsideObject || /^\s*\[?\{/.test(text)) {
      this.#dispatch();
      this.#bareJson.line = line;
      this.#bareJson.push(`${text}\n`);
    } else if (/^message:?$/.test(text)) {
      // Flowise writes this line where it means to name the event.
      this.#event ??= 'message:';
    } else if (!/^(:|id:|retry:|(data|event|id)$)/.test(text)) {
      this.sink.junk(text, line);
    }
  }

  /** Whether a line that is no field belongs to the data before it, which it reopens if need be. */
  #continuesToken(text: string, line: number): boolean {
    if (this.#isStrict || this.#bareJson.isInsideObject || /^(:|id:|retry:|data$)/.test(text)) {
      return false;
    }
    if (this.#data !== undefined) {
      return this.#data !== '[DONE]' && !(this.#data.endsWith('}') && parseData(this.#data));
    }
    if (!this.#unfinished || opensLikeJson(text)) return false;
    this.#data = '\n'.repeat((this.#blankLines ?? 0) + 1);
    this.#event ??= this.#unfinished.event;
    this.#dataLine = line;
    this.#blankLines = undefined;
    return true;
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
    let text = this.#data;
    const event = this.#event;
    this.#data = this.#event = undefined;
    if (text === undefined) return;
    const followsEmptyData = this.#hadEmptyData;
    this.#hadEmptyData = !text && !event;
    if (this.#hadEmptyData) return;
    let value = parseData(text);
    if (value === undefined && !this.#isStrict) {
      // A framework has framed what was an event already, or a JSON string holds a raw line break.
      text = text.replace(/^data: ?(?=\{"|\[DONE\])/, '');
      if (opensLikeJson(text)) value = parseJson(text.trim().replaceAll('\n', '\\n'));
    }
    const isWhole = value !== undefined || opensLikeJson(text) || text.includes('[DONE]');
    const blankLines = this.#blankLines;
    this.#unfinished = isWhole ? undefined : { event };
    this.#blankLines = this.#isStrict ? undefined : 0;
    this.sink.frame({ text, value, event, line: this.#dataLine, blankLines, followsEmptyData });
  }
}
