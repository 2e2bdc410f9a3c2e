// Lets `decode` take a reply's chunks straight from the HTTP parser. On their way through `fetch`
// they pass a Node stream, an iterator and a web stream, which costs more than decoding them.
import type { Dispatcher } from 'undici';
import { decodeInTurn } from './batches.js';

/**
 * A shortcut for one `fetch`. Give it the `interceptor`, and `offer` its body. The end, errors and
 * cancelling still go through the stream, and a reader that knows no shortcut gets every chunk there.
 */
export function directBody(): {
  interceptor: Dispatcher.DispatcherComposeInterceptor;
  offer(body: ReadableStream | null): void;
} {
  let reader: { bytesRead: number; onChunk(chunk: Uint8Array): void } | undefined;
  /** What has gone into the stream. Only once the reader has all of that can it be bypassed. */
  let bytesStreamed = 0;
  const waiting: Uint8Array[] = [];
  function deliver(): void {
    for (const chunk of waiting.splice(0)) reader?.onChunk(chunk);
  }
  return {
    interceptor: (dispatch) => (options, handler) =>
      dispatch(options, {
        onRequestStart: (...args) => handler.onRequestStart?.(...args),
        onResponseStart(controller, status, headers, statusText) {
          // A compressed body needs `fetch` to unpack it, so its count must never match.
          bytesStreamed = headers['content-encoding'] ? NaN : 0;
          handler.onResponseStart?.(controller, status, headers, statusText);
        },
        onResponseData(controller, chunk) {
          if (reader?.bytesRead !== bytesStreamed) {
            bytesStreamed += chunk.length;
            handler.onResponseData?.(controller, chunk);
          } else if (waiting.push(chunk) === 1) {
            decodeInTurn(deliver);
          }
        },
        onResponseEnd(...args) {
          deliver();
          handler.onResponseEnd?.(...args);
        },
        onResponseError(...args) {
          deliver();
          handler.onResponseError?.(...args);
        },
      }),
    offer(body) {
      if (!body) return;
      Object.assign(body, {
        readDirectly(bytesRead: number, onChunk: (chunk: Uint8Array) => void): void {
          reader = { bytesRead, onChunk };
        },
      });
    },
  };
}
