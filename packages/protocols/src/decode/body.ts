import { Observable, from, isObservable, mergeMap, of, type ObservableInput } from 'rxjs';
import type { Head } from '../framing/body-reader.js';

/**
 * A `Response`, a `ReadableStream`, an iterable or Observable of bytes, text or parsed objects, one
 * such value, or a promise of any of these.
 */
export type Body = Response | ObservableInput<unknown> | string | object | null;

/** The daemon's `fetch` gives one that can hand over its later chunks without a promise for each. */
interface Stream extends ReadableStream<unknown> {
  readDirectly?(bytesRead: number, onChunk: (chunk: Uint8Array) => void): void;
}

/** RxJS would only release the reader, which leaves the request running. */
function readStream(stream: Stream): Observable<unknown> {
  return new Observable((subscriber) => {
    const reader = stream.getReader();
    const pump = async (): Promise<void> => {
      let bytesRead = 0;
      for (let next = await reader.read(); !next.done; next = await reader.read()) {
        subscriber.next(next.value);
        stream.readDirectly?.((bytesRead += (next.value as Uint8Array).length), (chunk) =>
          subscriber.next(chunk),
        );
      }
      subscriber.complete();
    };
    pump().catch((error) => subscriber.error(error));
    return () => void reader.cancel().catch(() => undefined);
  });
}

/** RxJS would return the iterator only after its next value, which a stalled stream never gives. */
function readIterable(iterable: AsyncIterable<unknown>): Observable<unknown> {
  return new Observable((subscriber) => {
    const iterator = iterable[Symbol.asyncIterator]();
    let isDone = false;
    const pump = async (): Promise<void> => {
      while (!subscriber.closed) {
        const next = await iterator.next();
        isDone = next.done === true;
        if (isDone) subscriber.complete();
        else subscriber.next(next.value);
      }
    };
    pump().catch((error) => subscriber.error(error));
    return () => {
      if (isDone) return;
      // The streams of the OpenAI and Anthropic SDKs expose their request's controller.
      const { controller } = iterable as { controller?: unknown };
      if (controller instanceof AbortController) controller.abort();
      Promise.resolve(iterator.return?.()).catch(() => undefined);
    };
  });
}

/** Cancels a response that arrives after its reader has left. */
function readPromise(
  promise: PromiseLike<Body>,
  onHead: (head: Head) => void,
): Observable<unknown> {
  return new Observable<Body>((subscriber) => {
    promise.then(
      (body) => {
        if (subscriber.closed)
          chunksOf(body, onHead)
            .subscribe({ error() {} })
            .unsubscribe();
        subscriber.next(body);
        subscriber.complete();
      },
      (error) => subscriber.error(error),
    );
  }).pipe(mergeMap((body) => chunksOf(body, onHead)));
}

// By shape, since a response from another realm or from a polyfill fails `instanceof`.
const has = (value: unknown, method: string | symbol): boolean =>
  typeof (value as Record<string | symbol, unknown> | null)?.[method] === 'function';

export function bytesOf(chunk: unknown): Uint8Array | undefined {
  if (ArrayBuffer.isView(chunk)) {
    return new Uint8Array(chunk.buffer, chunk.byteOffset, chunk.byteLength);
  }
  return chunk instanceof ArrayBuffer ? new Uint8Array(chunk) : undefined;
}

/** The pieces of a body. Unsubscribing cancels it. */
export function chunksOf(body: Body, onHead: (head: Head) => void): Observable<unknown> {
  if (body == null) return of();
  if (typeof body === 'string' || bytesOf(body)) return of(body);
  if (isObservable(body)) return body;
  if (has(body, 'getReader')) return readStream(body as ReadableStream);
  if (has(body, Symbol.asyncIterator)) return readIterable(body as AsyncIterable<unknown>);
  if (has(body, Symbol.iterator)) return from(body as Iterable<unknown>);
  if (has(body, 'then')) return readPromise(body as PromiseLike<Body>, onHead);
  if (has(body, 'stream')) return readStream((body as Blob).stream());
  if (!has(body, 'arrayBuffer')) return of(body);
  const { status, statusText, headers, body: stream, bodyUsed } = body as Response;
  if (bodyUsed) throw new Error('The body of this response has been read already.');
  onHead({ status, statusText, contentType: headers.get('content-type')?.toLowerCase() ?? '' });
  // React Native's responses have no stream.
  return chunksOf(stream === undefined ? (body as Response).arrayBuffer() : stream, onHead);
}
