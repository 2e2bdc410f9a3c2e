import type { RequestExtras, RunContext, RunRequest } from '#core';
import { bodies, loadResumeFields, type Backend, type Fields, type Turn } from '#protocols';
import type { HttpRunnerOptions } from './options.js';

const streamTypes = 'text/event-stream';

/** The bodies to try, in order, when a strict server refuses the one that suits them all. */
const exactBackends = ['openai', 'ai-sdk', 'ag-ui'] as const;

const isRefusal = ({ status }: Response): boolean => status === 400 || status === 422;

/** Whether a server refused a request for holding fields that it does not know. No model ran. */
async function refusesExtraFields(response: Response): Promise<boolean> {
  if (!isRefusal(response)) return false;
  const text = await response.clone().text();
  const complaint =
    /unrecogni[sz]ed|unknown (field|key|param|prop|arg|name)|unexpected (field|key|prop)|extra[ _]|additional ?prop|is unsupported|should not exist|not (permitted|allowed)|union|discriminator/i;
  const fields =
    /\b(id|trigger|threadId|runId|state|tools|context|forwardedProps|prompt|stream|parts|content)\b/;
  return complaint.test(text) && fields.test(text);
}

/** For a backend that has asked in our own events. Other protocols' bodies carry their own answers. */
const answersOf = ({ reply, decisions }: Turn): Fields[] | undefined =>
  reply?.native?.liveturn?.takesAnswers
    ? decisions?.map(({ ask, answer }) => ({ askId: ask.id, callId: ask.callId, ...answer }))
    : undefined;

/** Whether the `auto` body holds parts of Chat Completions, which AG-UI's schema refuses. */
export const hasMedia = ({ messages }: RunRequest): boolean =>
  messages.some(
    ({ role, parts }) =>
      role === 'user' &&
      parts.some((part) => part.type === 'file' && /^image\/|\/pdf$/.test(part.mediaType)),
  );

/** The requests of one runner. It remembers which body a strict server accepted. */
export class HttpClient {
  readonly #options: HttpRunnerOptions;
  #accepted: Backend | undefined;

  constructor(options: HttpRunnerOptions) {
    this.#options = options;
  }

  /** Posts a turn, in the body of the given backend unless the options or the server chose one. */
  async post(
    turn: Turn,
    likely: Backend,
    context: RunContext,
    signal: AbortSignal,
  ): Promise<Response> {
    const { backend: chosen = 'auto' } = this.#options;
    let backend = chosen === 'auto' ? (this.#accepted ?? likely) : (chosen as Backend);
    const resume = turn.reply?.native?.langgraph?.asks ? (await loadResumeFields())(turn) : {};
    if (!resume) return new Response(null);
    let untried = backend === 'auto' ? [...exactBackends] : [];
    let refusal: Response | undefined;
    for (;;) {
      const fields = { ...bodies[backend](turn), answers: answersOf(turn), ...resume };
      const response = await this.#negotiate(fields, turn.request, context, signal);
      if (response.ok && likely === 'auto' && backend !== 'auto') this.#accepted = backend;
      if (response.ok) return response;
      if (backend === 'auto' && isRefusal(response) && hasMedia(turn.request)) {
        // An AG-UI server need not say why it refuses. If it is not one, its first answer stands.
        untried = (await refusesExtraFields(response)) ? ['openai', 'ai-sdk'] : [];
        [backend, refusal] = ['ag-ui', response];
        continue;
      }
      const standing = (backend === 'ag-ui' && refusal) || response;
      const next = untried.shift();
      if (!next || !(await refusesExtraFields(standing))) return standing;
      backend = next;
    }
  }

  /** Asks for the stream of a run that the backend is still writing, where the AI SDK would. */
  async rejoin(request: RunRequest, context: RunContext, signal: AbortSignal): Promise<Response> {
    const { url, resumeUrl } = this.#options;
    const path = `/${encodeURIComponent(request.sessionId)}/stream`;
    const address = resumeUrl?.(request) ?? String(url).replace(/\/?(?=[?#]|$)/, () => path);
    const extras = await context.prepareRequest?.(request);
    return this.fetch(address, { method: 'GET', signal }, { accept: streamTypes }, extras);
  }

  /** Tells the backend to stop, since closing the connection may not. */
  async cancel(
    url: string | URL,
    request: RunRequest,
    runId: string,
    context: RunContext,
  ): Promise<void> {
    const extras = await context.prepareRequest?.(request);
    const body = JSON.stringify({ id: request.sessionId, threadId: request.sessionId, runId });
    const init = { method: 'POST', body, keepalive: true };
    const response = await this.fetch(url, init, { 'content-type': 'application/json' }, extras);
    await response.body?.cancel();
    if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  }

  /** Asks for a stream, and then for JSON if the server has no stream to give. */
  async #negotiate(
    fields: Fields,
    request: RunRequest,
    context: RunContext,
    signal: AbortSignal,
  ): Promise<Response> {
    const { url, body: fixed, jsonFallback = true } = this.#options;
    const send = async (accept: string, overrides?: Fields): Promise<Response> => {
      const extras = await context.prepareRequest?.(request);
      const body = JSON.stringify({ ...fields, ...fixed, ...extras?.body, ...overrides });
      const headers = { accept, 'content-type': 'application/json' };
      return this.fetch(url, { method: 'POST', body, signal }, headers, extras);
    };
    const response = await send(streamTypes);
    if (response.status !== 406 || !jsonFallback) return response;
    await response.body?.cancel();
    return send(
      'application/json',
      fields.stream ? { stream: false, stream_options: undefined } : {},
    );
  }

  /** Makes a request with the runner's `fetch`, headers and credentials. */
  fetch(
    url: string | URL,
    init: RequestInit,
    defaults: HeadersInit,
    extras?: RequestExtras,
  ): Promise<Response> {
    const { credentials, fetch: send = fetch } = this.#options;
    const headers: Record<string, string> = {};
    for (const layer of [defaults, this.#options.headers, extras?.headers]) {
      new Headers(layer).forEach((value, name) => (headers[name] = value));
    }
    return send(url, { ...init, headers, ...(credentials && { credentials }) });
  }
}
