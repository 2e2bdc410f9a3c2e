import { Observable, defer, takeWhile, type Subscriber } from 'rxjs';
import { describeError, type AgentEvent, type Diagnostic, type RunError } from '#core';
import type { FramingOptions } from '../framing/body-reader.js';
import { FatalError, limits } from '../limits.js';
import { chunksOf, type Body } from './body.js';
import { silence, thrownError, wasAborted } from './errors.js';
import type { Detector, Format, Prior } from './format.js';
import { StreamDecoder } from './stream-decoder.js';
import { createWatchdog } from './watchdog.js';

export interface ReadOptions extends FramingOptions {
  /** Each event holds all the text so far, and not only what is new. */
  readonly cumulative?: boolean;
  /** Moves text between `<think>` tags into thinking. On for Chat Completions and Ollama. */
  readonly thinkTags?: boolean;
  /** Fails the run after this many milliseconds without a byte. Five minutes by default; 0 is never. */
  readonly silenceTimeout?: number;
  /** Hears of each event that was skipped. */
  readonly onDiagnostic?: (diagnostic: Diagnostic) => void;
}

const choices = {
  framing: ['raw', 'sse', 'ndjson'],
  padding: ['strip', 'keep'],
  cumulative: [true, false],
};

/** Throws if an option has a value that means nothing. */
export function checkReadOptions(options: ReadOptions): void {
  for (const [name, values] of Object.entries<unknown[]>(choices)) {
    const value = options[name as keyof typeof choices];
    if (value === undefined || values.includes(value)) continue;
    const given = JSON.stringify(value);
    throw new TypeError(`"${name}" cannot be ${given}. Its values are ${values.join(', ')}.`);
  }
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
  const end = (cause?: RunError, isFatal = false): void => {
    if (!subscriber.closed) decoder.end(cause, isFatal, () => subscriber.complete());
  };
  const fail = (thrown: unknown): void => {
    // Whoever made the request has aborted it.
    if (wasAborted(thrown)) decoder.progress.isInterrupted = true;
    end(thrownError(thrown, decoder.frame !== undefined), thrown instanceof FatalError);
  };
  const watchdog = createWatchdog(() => {
    if (decoder.isLoading) fail(new FatalError('load', 'The code for the protocol did not load.'));
    else end(silence(patience));
  });
  const watch = (read: () => void): void => {
    const { frame } = decoder;
    read();
    if (subscriber.closed) return;
    if (decoder.progress.stage !== 'over') watchdog.expectWithin(patience);
    // Keep-alives after the last word do not hold the run open.
    else if (decoder.frame !== frame) watchdog.expectWithin(Math.min(closingTime, patience));
  };

  decoder.onLoading = (loading) =>
    void loading
      .then((catchUp) => subscriber.closed || watch(catchUp))
      .catch((thrown) => end(describeError(thrown), true));
  watchdog.expectWithin(patience);
  subscriber.add(watchdog.stop);
  const chunks = defer(() => chunksOf(body, (head) => (decoder.reader.head = head))).pipe(
    // This stops a source that gives its chunks synchronously, and turns a throw into an error.
    takeWhile((chunk) => {
      watch(() => decoder.push(chunk));
      return !subscriber.closed;
    }),
  );
  subscriber.add(chunks.subscribe({ error: fail, complete: () => end() }));
}

/** `decode`, with its format or its way of finding one already chosen. */
export function decodeWith(
  format: Format | Detector,
  body: Body,
  options: ReadOptions = {},
  prior?: Prior,
): Observable<AgentEvent> {
  checkReadOptions(options);
  return new Observable((subscriber) => {
    const onEvent = (event: AgentEvent): void => subscriber.next(event);
    onEvent({ type: 'run.started' });
    const decoder = new StreamDecoder({ ...options, format, prior, onEvent });
    feed(body, decoder, subscriber, options.silenceTimeout);
  });
}

/** `decode` for a single format, which leaves all the others out of a bundle. */
export type DecodeOne = (body: Body, options?: ReadOptions) => Observable<AgentEvent>;

export const decoderFor =
  (format: Format): DecodeOne =>
  (body, options) =>
    decodeWith(format, body, options);
