import {
  describeError,
  type AgentEvent,
  type Diagnostic,
  type EventOf,
  type RunError,
} from '#core';
import { BodyReader } from '../framing/body-reader.js';
import type { Frame } from '../framing/frame.js';
import { compact, isObject, object, string, stringify } from '../json.js';
import { LimitError } from '../limits.js';
import { thinkTagFilter } from '../text/think-tags.js';
import { bytesOf } from './body.js';
import { isContent } from './content.js';
import * as errors from './errors.js';
import type { Decoder, Format, Prior } from './format.js';
import { Output, type Progress } from './output.js';

export interface DecoderSetting {
  /** The candidates. With only one, nothing is detected. */
  readonly formats: readonly Format[];
  readonly thinkTags?: boolean;
  readonly prior?: Prior;
  onEvent(event: AgentEvent): void;
  onDiagnostic?(diagnostic: Diagnostic): void;
}

const isKeepAlive = ({ event, value, text }: Frame): boolean =>
  /^(ping|keep[-_]?alive|heartbeat)$/i.test(string(object(value).type) ?? event ?? '') ||
  (value === undefined ? text.trim() === '' : text === '{}');

const opensLikeJson = (text: string): boolean => /^\s*\{\s*"/.test(text);

/** An error page is read for its message only, so this much of it is enough. */
const mostErrorFrames = 1000;

/** Turns the chunks of one body into events, and decides how the run ended. */
export class StreamDecoder {
  readonly reader: BodyReader;
  readonly progress: Progress;
  format: Format | undefined;
  /** At least one frame made sense. */
  hasUnderstood = false;
  /** The frame being read, or the last one. */
  frame: Frame | undefined;
  /** Where the stream stated its error. */
  errorLine: number | undefined;
  readonly #setting: DecoderSetting;
  readonly #errorFrames: Frame[] = [];
  #forward: (event: AgentEvent) => void;
  #decoder: Decoder | undefined;
  #firstSkipped: string | undefined;
  #hasContent = false;

  constructor(setting: DecoderSetting) {
    this.#setting = setting;
    this.#forward = setting.onEvent;
    this.progress = {
      stage: 'open',
      emit: (event) => {
        this.#hasContent ||= isContent(event);
        this.#forward(event);
      },
      report: (code, message) => this.#report(code, message, this.frame),
    };
    const only = setting.formats.length === 1 ? setting.formats[0] : undefined;
    this.reader = new BodyReader(
      {
        frame: (frame) => this.#readFrame(frame),
        junk: (text, line) => this.#skip('malformed-event', 'stray text', { text, line }),
      },
      only && (only.isFallback ? 'text' : 'events'),
    );
    if (only) this.#use(only);
  }

  /** Throws if the chunk breaks a limit. */
  push(chunk: unknown): void {
    const raw = typeof chunk === 'string' ? chunk : bytesOf(chunk);
    if (raw === undefined) this.#readFrame({ text: '', value: chunk });
    else this.reader.push(raw);
  }

  /** Emits `run.ended`. `cause` is what broke the stream, if it did not close by itself. */
  end(cause?: RunError): void {
    let broken = cause;
    try {
      if (cause?.code !== 'limit') this.reader.end();
      this.#readAsTextIfUnknown();
      this.#decoder?.end?.(!cause && !this.#endsInsideEvent);
    } catch (thrown) {
      broken ??= errors.thrownError(thrown, true);
    }
    this.#forward({ type: 'run.ended', ...this.#outcome(broken) });
  }

  /** A reply labelled as plain text may well begin with JSON, if that is what the model wrote. */
  #readAsTextIfUnknown(): void {
    const { plainText } = this.reader;
    if (!plainText || this.hasUnderstood || this.progress.error) return;
    this.hasUnderstood = this.#decoder?.readText !== undefined;
    this.frame = undefined;
    this.#decoder?.readText?.(plainText);
  }

  /** Even a format with no end mark is known to be cut off when its last event is half of one. */
  get #endsInsideEvent(): boolean {
    const { text = '', value } = this.frame ?? {};
    return this.reader.framing !== 'text' && value === undefined && opensLikeJson(text);
  }

  #outcome(cause: RunError | undefined): Omit<EventOf<'run.ended'>, 'type'> {
    const { head, framing } = this.reader;
    if (head.status >= 300) {
      this.progress.error = errors.statusError(head, this.#errorFrames, framing === 'html');
    }
    if (!this.progress.error && this.progress.isInterrupted) return { outcome: 'interrupted' };
    const error = this.progress.error ?? this.#fault(cause);
    return error ? { outcome: 'failed', error } : { outcome: 'done' };
  }

  /** What went wrong, when the stream did not say so itself. */
  #fault(cause: RunError | undefined): RunError | undefined {
    const { stage } = this.progress;
    const isUnfinished = stage === 'open' || stage === 'paused';
    if (cause && (isUnfinished || cause.code === 'limit')) return cause;
    if (this.reader.framing === 'html') return errors.htmlError(this.#errorFrames[0]?.text ?? '');
    if (!this.hasUnderstood && this.#firstSkipped !== undefined) {
      const expected = this.format && !this.format.isFallback ? this.format.name : 'a known';
      const message = `The reply is not in ${expected} format. It begins: ${this.#firstSkipped}`;
      return this.#endsInsideEvent ? errors.cutOff : { code: 'unknown-format', message };
    }
    if (this.hasUnderstood && stage === 'open') return errors.cutOff;
    return this.#hasContent ? undefined : errors.noContent;
  }

  #readFrame(frame: Frame): void {
    this.frame = frame;
    if (this.reader.head.status >= 300 || this.reader.framing === 'html') {
      if (this.#errorFrames.length < mostErrorFrames) this.#errorFrames.push(frame);
      return;
    }
    try {
      if (Array.isArray(frame.value) && frame.value.some(isObject)) {
        for (const value of frame.value) this.#interpret({ ...frame, value });
      } else {
        this.#interpret(frame);
      }
    } catch (thrown) {
      if (thrown instanceof LimitError) throw thrown;
      this.#skip('malformed-event', `an event (${describeError(thrown).message})`, frame);
    }
    if (this.progress.error) this.errorLine ??= frame.line;
  }

  #interpret(frame: Frame): void {
    const { text, value, event } = frame;
    const isPlain = this.reader.framing === 'text';
    if (!isPlain && value === undefined && text.trim() === '[DONE]') return this.#decoder?.done?.();
    if (!this.format && !isPlain && isKeepAlive(frame)) return;
    if (!this.format || this.format.isFallback) this.#detect(frame);
    const decoder = this.#decoder;
    if (isObject(value) && decoder?.read(value, event)) {
      this.hasUnderstood = true;
      this.reader.plainText = undefined;
    } else if (errors.isErrorFrame(frame)) {
      this.progress.error ??= errors.errorOf(value ?? text);
      this.progress.stage = 'over';
    } else if (decoder?.readText && this.#isText(frame)) {
      this.hasUnderstood = true;
      decoder.readText(typeof value === 'string' ? value : text, event);
    } else if (!isKeepAlive(frame)) {
      if (isObject(value)) this.#skip('unknown-event', 'an unknown event', frame);
      else this.#skip('malformed-event', 'an event that is not a JSON object', frame);
    }
  }

  /** Broken JSON is not text, and must not be shown as the reply. */
  #isText({ text, value }: Frame): boolean {
    if (this.reader.framing === 'text') return true;
    return !isObject(value) && this.reader.framing !== 'json' && !opensLikeJson(text);
  }

  #detect({ value, event }: Frame): void {
    const { formats } = this.#setting;
    const claimed = isObject(value) && formats.find((format) => format.detect(value, event));
    const format = claimed || this.format || formats.find(({ isFallback }) => isFallback);
    if (!format || format === this.format) return;
    // What came before the protocol's first event was a greeting, not the reply.
    if (this.#hasContent) this.#forward({ type: 'part.retract' });
    this.#hasContent = false;
    this.progress.stage = 'open';
    this.#use(format);
  }

  #use(format: Format): void {
    const { thinkTags = format.thinkTags, onEvent, prior = {} } = this.#setting;
    this.format = format;
    this.#forward = thinkTags ? thinkTagFilter(onEvent).push : onEvent;
    this.#decoder = format.createDecoder(new Output(this.progress), prior);
  }

  #skip(code: string, subject: string, frame: Frame): void {
    const shown = errors.excerpt(frame.text || stringify(frame.value));
    this.#firstSkipped ??= shown;
    this.#report(code, `Skipped ${subject}: ${shown}`, frame);
  }

  #report(code: string, message: string, frame: Frame | undefined): void {
    const diagnostic = { code, message, line: frame?.line, detail: frame?.value ?? frame?.text };
    try {
      this.#setting.onDiagnostic?.(compact(diagnostic));
    } catch (thrown) {
      // A listener that throws harms only itself.
      console.error(thrown);
    }
  }
}
