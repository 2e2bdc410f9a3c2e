import { catchError, concatMap, defer, map, of, type Observable } from 'rxjs';
import { describeError, joinBursts, type AgentEvent, type RunContext } from '#core';
import { decode, type FormatName } from '#sources';
import { blankOut } from '../secrets.js';

export interface ApiCall {
  readonly url: string;
  readonly format: FormatName;
  readonly apiKey: string | undefined;
  readonly headers: Readonly<Record<string, string>>;
  /** Called for each attempt. */
  body(): unknown;
  /** Sees why a request was rejected. Returns true if `body` will now give one that may pass. */
  adapt?(rejection: string): boolean;
}

const retries = 4;
const firstWaitMs = 500;
const longestWaitMs = 60_000;

export const endpoint = (baseUrl: string, path: string): string =>
  baseUrl.trim().replace(/\/*(\?|$)/, `/${path}$1`);

/** How long to wait before another attempt, or undefined if there should be none. */
export function retryDelay({ status, headers }: Response, attempt: number): number | undefined {
  if (attempt >= retries || (status !== 408 && status !== 429 && status < 500)) return undefined;
  const stated = headers.get('retry-after')?.trim() ?? '';
  const statedMs = /^[\d.]+$/.test(stated)
    ? Number(stated) * 1000
    : Date.parse(stated) - Date.now();
  if (Number.isNaN(statedMs)) return firstWaitMs * 2 ** attempt * (0.75 + Math.random() / 4);
  // The provider's own message serves the user better than a very long wait.
  return statedMs > longestWaitMs ? undefined : Math.max(0, statedMs);
}

export function sleep(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const stop = (): void => {
      clearTimeout(timer);
      reject(signal.reason);
    };
    const timer = setTimeout(() => {
      signal.removeEventListener('abort', stop);
      resolve();
    }, ms);
    signal.addEventListener('abort', stop, { once: true });
  });
}

async function post({ url, headers, body }: ApiCall, signal: AbortSignal): Promise<Response> {
  try {
    return await fetch(url, {
      method: 'POST',
      headers: { 'content-type': 'application/json', accept: 'text/event-stream', ...headers },
      body: JSON.stringify(body()),
      signal,
    });
  } catch (error) {
    signal.throwIfAborted();
    const { message, code } = describeError((error as Error).cause ?? error);
    const host = URL.canParse(url) ? new URL(url).host : url;
    const failure = new Error(`The model at ${host} could not be reached: ${code ?? message}`);
    throw Object.assign(failure, { code: 'network' });
  }
}

async function* attempts(
  call: ApiCall,
  signal: AbortSignal,
): AsyncGenerator<AgentEvent | Response> {
  for (let attempt = 0; ;) {
    const response = await post(call, signal);
    if (response.status === 400 && call.adapt?.(await response.clone().text())) continue;
    const delay = retryDelay(response, attempt++);
    if (delay === undefined) return yield response;
    void response.body?.cancel().catch(() => undefined);
    const wait = `Trying again in ${Math.max(1, Math.round(delay / 1000))} s (${attempt} of ${retries}).`;
    yield {
      type: 'notice',
      level: 'warning',
      topic: 'retry',
      text: `The model answered ${response.status}. ${wait}`,
    };
    await sleep(delay, signal);
  }
}

/** Posts to a provider and decodes its stream. It retries only while nothing has been received. */
export function callApi(
  call: ApiCall,
  { signal, report }: Pick<RunContext, 'signal' | 'report'>,
): Observable<AgentEvent> {
  // Providers quote a rejected key in their message, and that must not be shown or stored.
  const redact = (text: string): string => blankOut(text, [call.apiKey ?? '']);
  return defer(() => attempts(call, signal)).pipe(
    concatMap((next) =>
      next instanceof Response
        ? decode(next, {
            format: call.format,
            onDiagnostic: ({ code, message, line }) =>
              report({ code, message: redact(message), line }),
          })
        : of(next),
    ),
    joinBursts(),
    catchError((error) =>
      of<AgentEvent>({ type: 'run.ended', outcome: 'failed', error: describeError(error) }),
    ),
    map((event) =>
      event.type === 'run.ended' && event.error
        ? { ...event, error: { ...event.error, message: redact(event.error.message) } }
        : event,
    ),
  );
}
