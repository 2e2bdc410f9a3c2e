import { parseJson } from '../json.js';
import { checkEventLength, FatalError } from '../limits.js';
import { DataStreamFramer, NdjsonFramer } from './line-framer.js';
import type { Framer, FrameSink } from './frame.js';
import { JsonFramer } from './json-framer.js';
import { opensWithTuple, sniff, type Framing } from './sniff.js';
import { SseFramer } from './sse-framer.js';
import { TextReader } from './text-reader.js';

/** What an HTTP response says before its body. */
export interface Head {
  readonly status: number;
  readonly statusText: string;
  readonly contentType: string;
}

/** What cannot be told from the bytes. */
export interface FramingOptions {
  /** `raw` takes the whole body as text, and `ndjson` each line as one frame. */
  readonly framing?: 'raw' | 'sse' | 'ndjson';
  /** `keep` is for servers that write no space after `data:`, so that one there is part of the text. */
  readonly padding?: 'strip' | 'keep';
}

const framings = { raw: 'text', sse: 'sse', ndjson: 'json' } as const;

/** Cuts a body into frames, whatever its encoding, line ends and framing. */
export class BodyReader {
  head: Head = { status: 200, statusText: '', contentType: '' };
  framing: Framing | undefined;
  /** All of a body that is labelled as plain text but opens like JSON, until that is settled. */
  plainText: string | undefined;
  /** The start of a body that was taken for text because it opened like nothing else. */
  guessedText = '';
  readonly #sink: FrameSink;
  readonly #options: FramingOptions;
  readonly #expected: 'text' | 'events' | undefined;
  readonly #text = new TextReader();
  #framer: Framer | undefined;
  #opening = '';
  #line = 1;

  constructor(sink: FrameSink, options: FramingOptions, expected?: 'text' | 'events') {
    this.#options = options;
    this.#sink = sink;
    this.#expected = expected;
  }

  push(chunk: string | Uint8Array): void {
    this.#read(this.#text.read(chunk, this.head.contentType), false);
  }

  end(): void {
    this.#read(this.#text.end(), true);
    this.#framer?.end();
  }

  #read(text: string, isLast: boolean): void {
    if (this.plainText !== undefined) checkEventLength((this.plainText += text).length);
    if (this.#framer) return this.#framer.push(text);
    this.#opening += text;
    if (this.#opening.slice(0, 2).includes('\0') && this.head.status < 300) {
      const message = 'The reply is binary, or UTF-16 with no byte order mark and no charset.';
      throw new FatalError('unknown-format', message);
    }
    const stated = this.#statedFraming;
    const opening = stated === 'raw' ? 'text' : sniff(this.#opening, this.head.contentType, isLast);
    if (opening === 'headers') return this.#readHeaders(isLast);
    if (!opening) return;
    this.framing = stated && opening !== 'html' ? framings[stated] : this.#reconcile(opening);
    if (!stated && this.framing === 'json' && this.head.contentType.includes('text/plain')) {
      this.plainText = this.#opening;
    }
    this.#framer = this.#createFramer(this.framing);
    this.#framer.push(this.#opening);
    this.#opening = '';
  }

  /** An error's body is often written by a proxy or a framework, in a framing of its own. */
  get #statedFraming(): FramingOptions['framing'] {
    return this.head.status < 300 ? this.#options.framing : undefined;
  }

  #reconcile(found: Framing): Framing {
    if (this.head.status >= 300) return found;
    // The SSE framer also reads JSON lines, and skips whatever a program printed before them.
    if (this.#expected === 'events' && found === 'text') return 'sse';
    const isLabelledJson = this.head.contentType.includes('json');
    return this.#expected === 'text' && found === 'json' && !isLabelledJson ? 'text' : found;
  }

  /** Redirects and `100 Continue` each add a block of headers, of which the last counts. */
  #readHeaders(isLast: boolean): void {
    checkEventLength(this.#opening.length);
    const block = /^\s*HTTP[^]*?\n\n/.exec(this.#opening)?.[0] ?? (isLast ? this.#opening : '');
    if (!block) return;
    const [, status, statusText = ''] = / (\d{3}) ?(.*)/.exec(block) ?? [];
    const contentType = /^content-type:(.*)/im.exec(block)?.[1]?.toLowerCase() ?? '';
    this.head = { status: Number(status), statusText, contentType };
    this.#line += block.split('\n').length - 1;
    this.#opening = this.#opening.slice(block.length);
    this.#read('', isLast);
  }

  #createFramer(framing: Framing): Framer {
    const sink = this.#sink;
    const line = this.#line;
    if (framing === 'sse') {
      return new SseFramer(sink, line, this.#options.padding === 'keep', !!this.#statedFraming);
    }
    const isByLine = this.#statedFraming || opensWithTuple(this.#opening);
    if (framing === 'json' && isByLine) return new NdjsonFramer(sink, line);
    if (framing === 'json') return new JsonFramer(sink, line);
    if (framing === 'data-stream') return new DataStreamFramer(sink, line);
    if (framing === 'text') {
      const push = (text: string): void => {
        if (!this.#statedFraming) this.guessedText += text.slice(0, 8000 - this.guessedText.length);
        if (text) sink.frame({ text });
      };
      return { push, end() {} };
    }
    let whole = '';
    return {
      push: (text) => checkEventLength((whole += text).length),
      end: () => sink.frame({ text: whole, value: parseJson(whole), line }),
    };
  }
}
