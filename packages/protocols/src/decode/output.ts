import type {
  AgentEvent,
  Attachment,
  EventOf,
  FinishReason,
  Native,
  RunError,
  TextKind,
  Usage,
} from '#core';
import { compact, identifier, string, unlessEmpty } from '../json.js';
import { LimitError, limits } from '../limits.js';

/**
 * How far a stream has come.
 * - `open`: in the middle of a reply, so closing cuts it off.
 * - `paused`: a model call has asked for tools. The stream may close, or go on with their results.
 * - `whole`: the reply lacks nothing, though more may follow at any time.
 * - `over`: nothing more is expected, so the server gets only a moment to close.
 */
export type Stage = 'open' | 'paused' | 'whole' | 'over';

/** What all the agents of one stream share. */
export interface Progress {
  stage: Stage;
  /** The first error that the stream itself stated. */
  error?: RunError;
  isInterrupted?: boolean;
  emit(event: AgentEvent): void;
  report(code: string, message: string): void;
}

/** An output for what arrives whole, and so has no stream to end. */
export const outputTo = (emit: Progress['emit'], report: Progress['report'] = () => {}): Output =>
  new Output({ stage: 'open', emit, report });

export type CallStart = Omit<EventOf<'tool.start'>, 'type'>;

/** Where a decoder writes. Its methods take fields as they arrived, and skip what is empty. */
export class Output {
  readonly #progress: Progress;
  readonly #parentCallId: string | undefined;
  readonly #inputLengths = new Map<string, number>();
  readonly #sources = new Set<string>();
  #callCount = 0;

  constructor(progress: Progress, parentCallId?: string) {
    this.#progress = progress;
    this.#parentCallId = parentCallId;
  }

  /** The output of the sub-agent that a call runs. It cannot end the stream. */
  under(callId: string): Output {
    const { emit, report } = this.#progress;
    return new Output({ stage: 'open', emit, report }, callId);
  }

  emit(event: AgentEvent): void {
    const parentCallId = this.#parentCallId;
    if (event.type === 'tool.start') this.#inputLengths.delete(event.callId);
    if (event.type === 'tool.input') this.#countInput(event);
    this.#progress.emit(compact(parentCallId === undefined ? event : { parentCallId, ...event }));
  }

  delta(kind: TextKind, value: unknown, partId?: string): void {
    // Some servers send a token of digits as a number.
    const delta = identifier(value);
    if (delta) this.emit({ type: 'message.delta', kind, delta, partId });
    else if (value != null && value !== '') this.malformed(`its ${kind} is not a string`);
  }

  startMessage(model?: unknown): void {
    this.reach('open');
    this.emit({ type: 'message.start', model: string(model) });
  }

  /** Ends a model call. Unless it asked for tools, that is the last thing expected. */
  endMessage(finishReason: FinishReason | undefined, native?: Native): void {
    this.emit({ type: 'message.end', finishReason, native });
    this.reach(finishReason === 'tool-calls' || finishReason === 'other' ? 'paused' : 'over');
  }

  usage(usage: Usage): void {
    if (unlessEmpty(usage)) this.emit({ type: 'usage', ...usage });
  }

  file(file: Attachment | undefined, native?: Native): void {
    if (file) this.emit({ type: 'file', ...file, native });
  }

  /** A citation. One that repeats an earlier one is left out, unless it marks a claim. */
  source(fields: { url?: unknown; title?: unknown; excerpt?: unknown }, markBack?: number): void {
    const [url, title, excerpt] = [fields.url, fields.title, fields.excerpt].map(string);
    const key = JSON.stringify([url ?? title, excerpt]);
    if (!(url ?? title ?? excerpt) || (markBack === undefined && this.#sources.has(key))) return;
    this.#sources.add(key);
    this.emit({ type: 'source', url, title, excerpt, markBack });
  }

  /** An id for a call that came without one. */
  newCallId(): string {
    return `${this.#parentCallId ?? 'call'}_${++this.#callCount}`;
  }

  startCall(call: CallStart): void {
    this.emit({ type: 'tool.start', ...call });
  }

  callInput(callId: string, value: unknown): void {
    const delta = string(value);
    if (delta) this.emit({ type: 'tool.input', callId, delta });
  }

  hasCallInput(callId: string): boolean {
    return this.#inputLengths.has(callId);
  }

  /** A call that arrives in one piece, with its input as a value or as JSON text. */
  wholeCall(call: CallStart, input: unknown): void {
    const { callId } = call;
    const isText = typeof input === 'string';
    this.startCall(call);
    if (isText) this.callInput(callId, input);
    this.emit({ type: 'tool.ready', callId, input: isText ? undefined : (input ?? {}) });
  }

  reach(stage: Stage): void {
    this.#progress.stage = stage;
  }

  /** The stream stated an error. What follows it is still read. */
  fail(error: RunError): void {
    this.#progress.error ??= error;
    this.reach('over');
  }

  /** The server stopped the run. */
  interrupt(): void {
    this.#progress.isInterrupted = true;
    this.reach('over');
  }

  /** Reports that the current event was skipped, in whole or in part. */
  malformed(reason: string): void {
    this.#progress.report('malformed-event', `Skipped an event: ${reason}.`);
  }

  report(code: string, message: string): void {
    this.#progress.report(code, message);
  }

  #countInput({ callId, delta }: EventOf<'tool.input'>): void {
    const length = (this.#inputLengths.get(callId) ?? 0) + delta.length;
    if (length > limits.toolInputLength) {
      throw new LimitError("A tool's input", limits.toolInputLength);
    }
    this.#inputLengths.set(callId, length);
  }
}
