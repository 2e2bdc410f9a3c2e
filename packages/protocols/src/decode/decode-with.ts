import { Observable, defer, takeWhile, type Subscriber } from 'rxjs';
import type { AgentEvent, Diagnostic, RunError } from '#core';
import { limits } from '../limits.js';
import { chunksOf, type Body } from './body.js';
import { silence, thrownError, wasAborted } from './errors.js';
import type { Format, Prior } from './format.js';
import { StreamDecoder } from './stream-decoder.js';
import { createWatchdog } from './watchdog.js';

export interface ReadOptions {
  /** Moves text between `<think>` tags into thinking. On for Chat Completions and Ollama. */
  readonly thinkTags?: boolean;
  /** Fails the run after this many milliseconds without a byte. Five minutes by default; 0 is never. */
  readonly silenceTimeout?: number;
  /** Hears of each event that was skipped. */
  readonly onDiagnostic?: (diagnostic: Diagnostic) => void;
}

/** How long a server that has said its last word gets to close the connection, or to say more. */
const closingTime = 2000;

/** Feeds a body to a decoder until either ends, and then completes the subscriber. */
export function feed(
  body: Body,
  decoder: StreamDecoder,
  subscriber: Subscriber<AgentEvent>,
  silenceTimeout: number = limits.silence,
): void {
  const patience = silenceTimeout || Infinity;
  const end = (cause?: RunError): void => {
    if (subscriber.closed) return;
    decoder.end(cause);
    subscriber.complete();
  };
  const fail = (thrown: unknown): void => {
    // Whoever made the request has aborted it.
    if (wasAborted(thrown)) decoder.progress.isInterrupted = true;
    end(thrownError(thrown, decoder.frame !== undefined));
  };
  const watchdog = createWatchdog(() => end(silence(patience)));
  const read = (chunk: unknown): void => {
    const { frame } = decoder;
    decoder.push(chunk);
    if (subscriber.closed) return;
    if (decoder.progress.stage !== 'over') watchdog.expectWithin(patience);
    // Keep-alives after the last word do not hold the run open.
    else if (decoder.frame !== frame) watchdog.expectWithin(Math.min(closingTime, patience));
  };

  watchdog.expectWithin(patience);
  subscriber.add(watchdog.stop);
  const chunks = defer(() => chunksOf(body, (head) => (decoder.reader.head = head))).pipe(
    // This stops a source that gives its chunks synchronously, and turns a throw into an error.
    takeWhile((chunk) => {
      read(chunk);
      return !subscriber.closed;
    }),
  );
  subscriber.add(chunks.subscribe({ error: fail, complete: end }));
}

export function decodeWith(
  formats: readonly Format[],
  body: Body,
  { thinkTags, silenceTimeout, onDiagnostic }: ReadOptions = {},
  prior?: Prior,
): Observable<AgentEvent> {
  return new Observable((subscriber) => {
    const onEvent = (event: AgentEvent): void => subscriber.next(event);
    onEvent({ type: 'run.started' });
    const decoder = new StreamDecoder({ formats, thinkTags, prior, onEvent, onDiagnostic });
    feed(body, decoder, subscriber, silenceTimeout);
  });
}

/** `decode` for a single format, which leaves all the others out of a bundle. */
export type DecodeOne = (body: Body, options?: ReadOptions) => Observable<AgentEvent>;

export const decoderFor =
  (format: Format): DecodeOne =>
  (body, options) =>
    decodeWith([format], body, options);
