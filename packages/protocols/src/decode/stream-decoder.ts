import { describeError, type AgentEvent, type EventOf, type RunError } from '#core';
import { BodyReader } from '../framing/body-reader.js';
import { opensLikeJson, type Frame, type FrameSink } from '../framing/frame.js';
import { holdsEvents } from '../framing/sniff.js';
import { compact, isObject, parseJson, stringify } from '../json.js';
import { FatalError } from '../limits.js';
import { cumulativeFilter } from '../text/cumulative.js';
import { thinkTagFilter } from '../text/think-tags.js';
import { bytesOf } from './body.js';
import { isContent } from './content.js';
import type { ReadOptions } from './decode-with.js';
import * as errors from './errors.js';
import type { Decoder, Detector, Format, Prior } from './format.js';
import { Output, type Progress } from './output.js';

export interface DecoderSetting extends ReadOptions {
  readonly format: Format | Detector;
  readonly prior?: Prior;
  onEvent(event: AgentEvent): void;
}

const isKeepAlive = ({ event, value, text }: Frame): boolean =>
  errors.isPing(value, event) || (value === undefined ? text.trim() === '' : text === '{}');

/** A number, a flag or null counts as JSON only if no character is lost by that, as in `1.50`. */
function dataOf({ text, value = parseJson(text) }: Frame): unknown {
  const isScalar = value === null || typeof value === 'number' || typeof value === 'boolean';
  return value === undefined || (isScalar && text !== '' && String(value) !== text) ? text : value;
}

const show = ({ text, value, event }: Frame): string =>
  errors.excerpt(`${event ? `event: ${event} data: ` : ''}${text || stringify(value)}`);

/** An error page is read for its message only, so this much of it is enough. */
const mostErrorFrames = 1000;

/** After this many events of a reply that the fallback reads, no protocol is looked for any more. */
const mostUnclaimed = 100;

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
  /** Hears that a format is loading. The promise gives the function that reads what came meanwhile. */
  onLoading: ((loading: Promise<() => void>) => void) | undefined;
  readonly #setting: DecoderSetting;
  readonly #errorFrames: Frame[] = [];
  #forward: (event: AgentEvent) => void;
  #decoder: Decoder | undefined;
  /** Present until a protocol has claimed the stream. */
  #detector: Detector | undefined;
  /** Present while a format loads: the steps that wait for it. */
  #backlog: (() => void)[] | undefined;
  #first: Frame | undefined;
  #firstSkipped: Frame | undefined;
  #hasContent = false;
  #unclaimed = 0;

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
    const { format } = setting;
    if ('createDecoder' in format) this.#use(format);
    else this.#detector = format;
    const sink: FrameSink = {
      frame: (frame) => this.#readFrame(frame),
      junk: (text, line) =>
        this.#inTurn(() => this.#skip('malformed-event', 'stray text', { text, line })),
    };
    this.reader = new BodyReader(sink, setting, this.#expected);
  }

  /** What a format that was named settles about a body whose framing is in doubt. */
  get #expected(): 'text' | 'events' | undefined {
    const decoder = this.#decoder;
    if (this.format?.prefersText) return 'text';
    return !decoder || decoder.readText || decoder.readAny ? undefined : 'events';
  }

  get isLoading(): boolean {
    return this.#backlog !== undefined;
  }

  /** Throws a `FatalError` if the run cannot go on. */
  push(chunk: unknown): void {
    const raw = typeof chunk === 'string' ? chunk : bytesOf(chunk);
    if (raw === undefined) this.#readFrame({ text: '', value: chunk });
    else this.reader.push(raw);
  }

  /**
   * Emits `run.ended` once all that has come is read. `cause` is what broke the stream, if it did
   * not close by itself. After a fatal one, nothing more is read.
   */
  end(cause: RunError | undefined, isFatal: boolean, onEnded: () => void): void {
    let fatal = isFatal ? cause : undefined;
    const attempt = (step: () => void): void => {
      try {
        step();
      } catch (thrown) {
        fatal ??= errors.thrownError(thrown, true);
      }
    };
    if (!fatal) attempt(() => this.reader.end());
    if (fatal) this.#backlog = undefined;
    this.#inTurn(() => {
      attempt(() => {
        this.#readAsTextIfUnknown();
        this.#withdrawIfEvents();
        this.#decoder?.end?.(!cause && !fatal && !this.#endsInsideEvent);
      });
      this.#forward({ type: 'run.ended', ...this.#outcome(cause, fatal) });
      onEnded();
    });
  }

  /** Takes a step now, or after the earlier ones if those are waiting for a format to load. */
  #inTurn(step: () => void): void {
    if (this.#backlog) this.#backlog.push(step);
    else step();
  }

  /** A reply labelled as plain text may well begin with JSON, if that is what the model wrote. */
  #readAsTextIfUnknown(): void {
    const { plainText } = this.reader;
    if (!plainText || this.hasUnderstood || this.progress.error || holdsEvents(plainText)) return;
    this.hasUnderstood = this.#decoder?.readText !== undefined;
    this.frame = undefined;
    this.#decoder?.readText?.(plainText);
  }

  /** A body that opened like prose may turn out to be events, which are not the answer. */
  #withdrawIfEvents(): void {
    const text = this.reader.guessedText;
    if (!this.#detector || !holdsEvents(text)) return;
    this.#forward({ type: 'part.retract' });
    this.hasUnderstood = this.#hasContent = false;
    this.#first = this.#firstSkipped = { text };
  }

  /** Even a format with no end mark is known to be cut off when its last event is half of one. */
  get #endsInsideEvent(): boolean {
    const { text = '', value } = this.frame ?? {};
    return this.reader.framing !== 'text' && value === undefined && opensLikeJson(text);
  }

  #outcome(cause?: RunError, fatal?: RunError): Omit<EventOf<'run.ended'>, 'type'> {
    const { head, framing } = this.reader;
    if (head.status >= 300) {
      this.progress.error = errors.statusError(head, this.#errorFrames, framing === 'html');
    }
    if (!this.progress.error && this.progress.isInterrupted) return { outcome: 'interrupted' };
    const error = this.progress.error ?? fatal ?? this.#fault(cause);
    return error ? { outcome: 'failed', error } : { outcome: 'done' };
  }

  /** What went wrong, when the stream did not say so itself. */
  #fault(cause: RunError | undefined): RunError | undefined {
    const { stage } = this.progress;
    const isUnfinished = stage === 'open' || stage === 'paused';
    if (cause && isUnfinished) return cause;
    if (this.reader.framing === 'html') return errors.htmlError(this.#errorFrames[0]?.text ?? '');
    const skipped = this.#firstSkipped;
    // A follow-up request may have nothing to add.
    const lacksContent = !this.#hasContent && !this.#setting.prior?.reply?.parts.length;
    if (skipped && (!this.hasUnderstood || lacksContent)) {
      const shown = [...new Set([this.#first ?? skipped, skipped].map(show))].join(' … ');
      const expected = this.format?.prefersText ? undefined : this.format?.name;
      return this.#endsInsideEvent ? errors.cutOff : errors.unknownFormat(shown, expected);
    }
    if (this.hasUnderstood && stage === 'open') return errors.cutOff;
    return this.#hasContent ? undefined : errors.noContent;
  }

  #readFrame(frame: Frame): void {
    if (this.reader.head.status >= 300 || this.reader.framing === 'html') {
      this.frame = frame;
      if (this.#errorFrames.length < mostErrorFrames) this.#errorFrames.push(frame);
      return;
    }
    if (this.#backlog) return void this.#backlog.push(() => this.#readFrame(frame));
    const { text, value } = frame;
    // A named event with no data means something only to a decoder that takes anything.
    if (text === '' && value === undefined && !this.#decoder?.readAny) return;
    this.frame = frame;
    this.#first ??= frame;
    try {
      // A list may be one event, as LangGraph's tuples are, so it is offered whole before its items.
      if (this.#detector && Array.isArray(value)) this.#detect(this.#detector, frame);
      if (this.#backlog) return;
      if (this.#readAny(frame)) {
        this.#understand();
      } else if (Array.isArray(value) && value.some(isObject)) {
        for (const item of value) this.#readFrame({ ...frame, value: item });
      } else {
        this.#interpret(frame);
      }
    } catch (thrown) {
      if (thrown instanceof FatalError) throw thrown;
      this.#skip('malformed-event', `an event (${describeError(thrown).message})`, frame);
    }
    if (this.progress.error) this.errorLine ??= frame.line;
  }

  #readAny(frame: Frame): boolean {
    const decoder = this.#decoder;
    const { text, value, event } = frame;
    if (!decoder?.readAny) return false;
    if (this.reader.framing === 'text' && value === undefined) return decoder.readAny(text);
    if (value === undefined && (text.trim() === '[DONE]' || opensLikeJson(text))) return false;
    return decoder.readAny(dataOf(frame), event);
  }

  #understand(): void {
    this.hasUnderstood = true;
    this.reader.plainText = undefined;
  }

  #interpret(frame: Frame): void {
    const { text, value, event } = frame;
    const isPlain = this.reader.framing === 'text';
    if (!isPlain && value === undefined && text.trim() === '[DONE]') return this.#decoder?.done?.();
    if (!this.format && !isPlain && isKeepAlive(frame)) return;
    if (this.#detector) {
      this.#detect(this.#detector, frame);
      if (this.#backlog) return;
      if (this.#readAny(frame)) return this.#understand();
    }
    const decoder = this.#decoder;
    const takesSse = decoder?.readSse && this.reader.framing === 'sse';
    if (takesSse ? decoder.readSse?.(frame) : isObject(value) && decoder?.read(value, event)) {
      this.#understand();
    } else if (errors.isErrorFrame(frame)) {
      this.progress.error ??= errors.errorOf(value ?? text);
      this.progress.stage = 'over';
    } else if (!takesSse && decoder?.readText && this.#isText(frame)) {
      this.hasUnderstood = true;
      decoder.readText(typeof value === 'string' ? value : text, event);
    } else if (!isKeepAlive(frame)) {
      if (isObject(value) || (takesSse && event))
        this.#skip('unknown-event', 'an unknown event', frame);
      else this.#skip('malformed-event', 'an event that is not a JSON object', frame);
    }
  }

  /** Broken JSON is not text, and must not be shown as the reply. */
  #isText({ text, value }: Frame): boolean {
    if (this.reader.framing === 'text' || typeof value === 'string') return true;
    return !isObject(value) && this.reader.framing !== 'json' && !opensLikeJson(text);
  }

  #detect(detector: Detector, frame: Frame): void {
    const { value, event } = frame;
    const isRaw = this.reader.framing === 'text' && value === undefined;
    // A bare token tells no protocol, but it may need more of the fallback than has loaded.
    const mayTell = typeof value === 'object' || event || !(isRaw || this.#decoder?.readSse);
    const claimed = mayTell && detector.claim(value, event);
    if (!claimed) {
      if (mayTell && this.#hasContent && ++this.#unclaimed > mostUnclaimed)
        this.#detector = undefined;
      return this.format === detector.fallback ? undefined : this.#use(detector.fallback);
    }
    this.#detector = undefined;
    if ('createDecoder' in claimed) return this.#use(claimed);
    const backlog = (this.#backlog = [() => this.#readFrame(frame)]);
    const catchUp = (loaded: Format | Detector): void => {
      this.#backlog = undefined;
      if ('createDecoder' in loaded) this.#use(loaded);
      else this.#detector = loaded;
      // A detector that has just loaded may start to load a format.
      for (const step of backlog) this.#inTurn(step);
    };
    this.onLoading?.(claimed.then((loaded) => () => catchUp(loaded)));
  }

  #use(format: Format): void {
    const { thinkTags = format.thinkTags, cumulative, onEvent, prior = {} } = this.#setting;
    // What came before the protocol's first event was a greeting, not the reply.
    if (this.#hasContent) this.#forward({ type: 'part.retract' });
    this.#hasContent = false;
    this.progress.stage = 'open';
    this.format = format;
    const forward = thinkTags ? thinkTagFilter(onEvent).push : onEvent;
    this.#forward = cumulative ? cumulativeFilter(forward) : forward;
    this.#decoder = format.createDecoder(new Output(this.progress), prior);
  }

  #skip(code: string, subject: string, frame: Frame): void {
    this.#firstSkipped ??= frame;
    this.#report(code, `Skipped ${subject}: ${show(frame)}`, frame);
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
