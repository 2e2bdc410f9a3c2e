import { Subscription, defer, takeWhile, type ObservableInput } from 'rxjs';
import { describeError, type AgentEvent, type Diagnostic } from '#core';
import { chunksOf } from '../decode/body.js';
import { lookUp } from '../json.js';
import { AiSdkEncoder } from '../formats/ai-sdk/encoder.js';
import { Conformer } from './conform.js';

const sse = {
  frame: (json: string) => `data: ${json}\n\n`,
  keepAlive: ': keep-alive\n\n',
  headers: { 'content-type': 'text/event-stream', 'x-liveturn-stream': 'v1' },
};

const wires = {
  sse,
  ndjson: {
    frame: (json: string) => `${json}\n`,
    keepAlive: '\n',
    headers: { ...sse.headers, 'content-type': 'application/x-ndjson' },
  },
  'ai-sdk': {
    ...sse,
    headers: { 'content-type': 'text/event-stream', 'x-vercel-ai-ui-message-stream': 'v1' },
  },
};

export interface ResponseOptions {
  /** Our own events as `sse` (the default) or `ndjson`, or the AI SDK's UI message stream. */
  readonly format?: keyof typeof wires;
  readonly headers?: HeadersInit;
  /** Milliseconds between signs of life. 15 seconds by default; 0 sends none. */
  readonly keepAlive?: number;
  /** Gives the text that the client sees for a thrown error. By default, the error's message. */
  readonly onError?: (error: unknown) => string;
  /** Hears of each event that could not be mended or carried, and was left out. */
  readonly onDiagnostic?: (diagnostic: Diagnostic) => void;
}

/**
 * Streams one run as an HTTP response. A string counts as answer text. The body is well formed
 * whatever the source yields or throws, and the source is stopped when the client hangs up.
 */
export function toResponse(
  events: ObservableInput<AgentEvent | string>,
  options: ResponseOptions = {},
): Response {
  const { format = 'sse', keepAlive = 15_000, onError, onDiagnostic: report = () => {} } = options;
  const wire = lookUp(wires, format);
  if (!wire) throw new TypeError(`There is no format "${format}". Use sse, ndjson or ai-sdk.`);
  const subscription = new Subscription();

  const start = (controller: ReadableStreamDefaultController<Uint8Array>): void => {
    const bytes = new TextEncoder();
    const send = (text: string): void => controller.enqueue(bytes.encode(text));
    const write = (value: object): void => send(wire.frame(JSON.stringify(value)));
    const aiSdk = format === 'ai-sdk' ? new AiSdkEncoder(write, report) : undefined;
    const run = new Conformer(aiSdk ? (event) => aiSdk.push(event) : write, report);
    const end: Conformer['end'] = (ending) => {
      run.end(ending);
      if (aiSdk) send(wire.frame('[DONE]'));
      controller.close();
      subscription.unsubscribe();
    };
    const fail = (thrown: unknown): void =>
      end({ outcome: 'failed', error: describeError(onError ? onError(thrown) : thrown) });

    const timer = keepAlive > 0 ? setInterval(() => send(wire.keepAlive), keepAlive) : undefined;
    subscription.add(() => clearInterval(timer));
    const source = defer(() => chunksOf(events, () => {})).pipe(
      takeWhile((value) => {
        run.push(value);
        return !run.hasEnded;
      }),
    );
    subscription.add(source.subscribe({ error: fail, complete: () => end({ outcome: 'done' }) }));
    aiSdk?.start();
  };

  const headers = new Headers({
    ...wire.headers,
    // These keep proxies and compression from holding the stream back.
    'cache-control': 'no-cache, no-transform',
    'x-accel-buffering': 'no',
  });
  new Headers(options.headers).forEach((value, name) => {
    if (name === 'set-cookie') headers.append(name, value);
    else headers.set(name, value);
  });
  const body = new ReadableStream({ start, cancel: () => subscription.unsubscribe() });
  return new Response(body, { headers });
}
