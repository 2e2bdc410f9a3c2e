// The one model client. It posts a request, adapts it to what the server refuses, retries while
// nothing has been shown, and decodes the reply.
import { Observable, lastValueFrom, tap } from 'rxjs';
import { joinBursts, type AgentEvent, type EventOf, type FilePart, type RunContext } from '#core';
import { decode } from '#sources';
import { blankOut } from '../secrets.js';
import { anthropicApi, chatApi, responsesApi, type Api } from './apis.js';
import {
  connectionFailure,
  curesOf,
  explain,
  retryDelay,
  retryNotice,
  usualTimeoutMs,
  type Failure,
} from './failures.js';
import type { Model, ModelError, ModelOptions, ModelRequest } from './model.js';
import {
  builtInQuirks,
  matches,
  meaningOf,
  withQuirks,
  withoutKeywords,
  type Body,
  type Quirk,
} from './quirks.js';

export const endpoint = (baseUrl: string, path: string): string =>
  baseUrl.trim().replace(/\/*(\?|$)/, `/${path}$1`);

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

/** What a client keeps between calls. */
interface Server {
  readonly api: Api;
  readonly url: string;
  readonly options: ModelOptions;
  /** The rows that concern this API and this model. */
  readonly table: readonly Quirk[];
  /** The rows that hold, from the start or since a refusal. */
  readonly known: Set<Quirk>;
}

export function createClient(api: Api, options: ModelOptions): Model {
  const { model, apiKey, baseUrl = api.baseUrl, quirks = [], contextTokens, prices } = options;
  const table = [...quirks, ...builtInQuirks].filter(
    (row) => (row.api ?? api.name) === api.name && (!row.model || matches(row.model, model)),
  );
  const known = new Set(table.filter(({ rejection }) => !rejection));
  const server = { api, url: endpoint(baseUrl, api.path), options, table, known };

  const call: Model = (request, { signal, report }) =>
    new Observable<AgentEvent>((subscriber) => {
      const abort = new AbortController();
      const stop = (): void => abort.abort(signal.reason);
      if (signal.aborted) stop();
      signal.addEventListener('abort', stop);
      const emit = (event: AgentEvent): void => subscriber.next(event);
      new Call(server, request, { signal: abort.signal, report }, emit).run().then(
        () => subscriber.complete(),
        (error: unknown) => subscriber.error(error),
      );
      return () => {
        signal.removeEventListener('abort', stop);
        stop();
      };
    }).pipe(joinBursts());
  const secrets = apiKey ? [apiKey] : [];
  return Object.assign(call, { id: `${server.url} ${model}`, contextTokens, prices, secrets });
}

/** A client for Anthropic's Messages API. */
export const anthropicModel = (options: ModelOptions): Model => createClient(anthropicApi, options);

/** A client for Chat Completions: OpenAI, Gemini, Ollama, llama.cpp, OpenRouter and their like. */
export const openaiModel = (options: ModelOptions): Model => createClient(chatApi, options);

/** A client for OpenAI's Responses API. It stores nothing there. */
export const openaiResponsesModel = (options: ModelOptions): Model =>
  createClient(responsesApi, options);

/** What comes before a reply's content. A failure after only these can be retried unseen. */
const isPrelude = (event: AgentEvent): boolean =>
  event.type === 'message.delta'
    ? event.delta === ''
    : /^(message\.(start|update|end)|part\.end|usage)$/.test(event.type);

/** A cut can leave half of an emoji in the history, and Anthropic refuses JSON that holds one. */
const withWholeCharacters = (_: string, value: unknown): unknown =>
  typeof value === 'string' ? value.replace(/\p{Surrogate}/gu, '\uFFFD') : value;

class Call {
  readonly #server: Server;
  readonly #request: ModelRequest;
  readonly #context: Pick<RunContext, 'signal' | 'report'>;
  readonly #emit: (event: AgentEvent) => void;
  readonly #quirks: Set<Quirk>;
  #hasShown = false;

  constructor(
    server: Server,
    request: ModelRequest,
    context: Pick<RunContext, 'signal' | 'report'>,
    emit: (event: AgentEvent) => void,
  ) {
    this.#server = server;
    this.#request = request;
    this.#context = context;
    this.#emit = emit;
    this.#quirks = new Set(server.known);
  }

  async run(): Promise<void> {
    const { signal } = this.#context;
    for (let attempt = 0; ; attempt++) {
      const failure = await this.#attempt();
      signal.throwIfAborted();
      if (!failure) return;
      const delay = this.#hasShown ? undefined : retryDelay(failure, attempt);
      if (delay === undefined) return this.#fail(failure);
      this.#warn('retry', retryNotice(failure, attempt, delay));
      await sleep(delay, signal);
    }
  }

  #body(): Body {
    const { api, options } = this.#server;
    const quirks = [...this.#quirks];
    const keywords = quirks.flatMap(({ omitKeywords = [] }) => omitKeywords);
    const tools = this.#request.tools.map(({ name, description, parameters }) => ({
      name,
      description,
      parameters: withoutKeywords(parameters, keywords) as object,
    }));
    const reasoningField = quirks.find((quirk) => quirk.reasoningField)?.reasoningField;
    const body = api.body({ ...this.#request, tools }, reasoningField);
    return {
      ...withQuirks({ model: options.model, stream: true, ...body }, quirks),
      ...options.body,
    };
  }

  /** Sends the request, again for each row that answers a refusal. Gives nothing if all went well. */
  async #attempt(): Promise<Failure | undefined> {
    const body = this.#body();
    const answer = await this.#post(body);
    if (answer instanceof Response) return this.#stream(answer, body);
    const { failure, text } = answer;
    // A model's name, such as one with "vision" in it, is no part of the complaint.
    const { table, options } = this.#server;
    const words = failure.message.split(/([\s"'`])/).filter((word) => word !== options.model);
    const meaning = failure.status
      ? meaningOf({ ...failure, message: words.join('') }, table)
      : undefined;
    const isAboutHistory = meaning === 'overflow' || meaning === 'stale-thinking';
    const isRefusal = failure.status === 400 || failure.status === 422;
    if (isRefusal && !isAboutHistory && this.#adapt(text, body)) return this.#attempt();
    const files = meaning === 'file' ? filesNamed(text, body, this.#request) : undefined;
    return { ...failure, meaning, files };
  }

  /** Takes on the first row that knows this refusal and that changes the request. */
  #adapt(rejection: string, body: Body): boolean {
    const refused = JSON.stringify(body);
    return this.#server.table.some((row) => {
      if (row.means || this.#quirks.has(row) || !matches(row.rejection ?? '', rejection))
        return false;
      this.#quirks.add(row);
      if (JSON.stringify(this.#body()) !== refused) return true;
      this.#quirks.delete(row);
      return false;
    });
  }

  /** Gives a response that streams, or the failure and the server's whole answer. */
  async #post(body: Body): Promise<Response | { failure: Failure; text: string }> {
    const { api, url, options } = this.#server;
    const { apiKey, timeoutMs = usualTimeoutMs, fetch: send = fetch } = options;
    const waiting = new AbortController();
    const timer = timeoutMs ? setTimeout(() => waiting.abort(), timeoutMs) : undefined;
    try {
      const response = await send(url, {
        method: 'POST',
        headers: {
          'content-type': 'application/json',
          accept: 'text/event-stream',
          ...api.headers(apiKey),
        },
        body: JSON.stringify(body, withWholeCharacters),
        signal: AbortSignal.any([this.#context.signal, waiting.signal]),
      });
      if (response.ok) return response;
      const { status, headers } = response;
      const text = await response.clone().text();
      const ended = (await lastValueFrom(
        decode(response, { format: api.name }),
      )) as EventOf<'run.ended'>;
      return { failure: { message: text, ...ended.error, status, headers }, text };
    } catch (thrown) {
      const late = { code: 'silence', message: 'Time ran out.' };
      return { failure: waiting.signal.aborted ? late : connectionFailure(thrown), text: '' };
    } finally {
      clearTimeout(timer);
    }
  }

  async #stream(response: Response, body: Body): Promise<Failure | undefined> {
    const { api, options, table } = this.#server;
    const held: AgentEvent[] = [];
    let inputTokens = 0;
    this.#remember();
    const events = decode(response, {
      format: api.name,
      silenceTimeout: options.timeoutMs,
      onDiagnostic: ({ code, message, line }) =>
        this.#context.report({ code, message: this.#redact(message), line }),
    });
    const pass = (event: AgentEvent): void => {
      if (event.type === 'run.started' || event.type === 'run.ended') return;
      if (event.type === 'usage') inputTokens += event.inputTokens ?? 0;
      held.push(event);
      this.#hasShown ||= !isPrelude(event);
      if (this.#hasShown) held.splice(0).forEach(this.#emit);
    };
    const ended = (await lastValueFrom(events.pipe(tap(pass)))) as EventOf<'run.ended'>;
    if (ended.error) {
      held
        .filter(({ type }) => type === 'usage' && ended.error?.code === 'empty')
        .forEach(this.#emit);
      return { ...ended.error, meaning: meaningOf(ended.error, table) };
    }
    held.forEach(this.#emit);
    if (api === chatApi && wasTruncated(body, inputTokens)) {
      const read = `The server read only ${inputTokens.toLocaleString('en')} tokens, so it seems to drop older messages.`;
      const cure = `For Ollama, start it with OLLAMA_CONTEXT_LENGTH=64000 or more, and ${curesOf(options).context}.`;
      this.#warn('truncation', `${read} ${cure}`);
    }
    this.#emit(ended);
    return undefined;
  }

  /** A row is kept only once the server has accepted it, so that a wrong guess leaves no trace. */
  #remember(): void {
    const { known } = this.#server;
    for (const quirk of this.#quirks) {
      if (known.has(quirk) || quirk.once) continue;
      known.add(quirk);
      if (quirk.notice) this.#warn('quirk', quirk.notice);
    }
  }

  #fail(failure: Failure): void {
    const { url, options } = this.#server;
    const { code, status, meaning, files } = failure;
    const message = this.#redact(explain(failure, url, options));
    const error: ModelError = {
      message,
      code,
      ...(status && { status }),
      ...(meaning && { meaning, files }),
    };
    this.#emit({ type: 'run.ended', outcome: 'failed', error });
  }

  #warn(topic: string, text: string): void {
    this.#emit({ type: 'notice', level: 'warning', topic, text: this.#redact(text) });
  }

  /** Providers quote a rejected key in their message, and that must not be shown or stored. */
  #redact(text: string): string {
    return blankOut(text, [this.#server.options.apiKey ?? '']);
  }
}

/** The files at a place that a refusal names, as in `messages.3.content.1` or `input[3].content[1]`. */
function filesNamed(rejection: string, body: Body, { messages }: ModelRequest): FilePart[] {
  const [, list = '', turn, block] =
    /(messages|input)[.[](\d+)\]?\.content[.[](\d+)/.exec(rejection) ?? [];
  const turns = body[list] as { content?: unknown[] }[] | undefined;
  const sent = JSON.stringify(turns?.[Number(turn)]?.content?.[Number(block)]) ?? '';
  return messages
    .flatMap(({ parts }) => parts.filter((part) => part.type === 'file'))
    .filter(({ url }) => sent.includes(`${url.replace(/^data:[^,]*,/, '')}"`));
}

/** No tokenizer gets this many characters of text into a token, once runs of a character are cut. */
const mostCharactersPerToken = 6.5;
/** A smaller gap may be the estimate's own error. */
const fewestTokensLost = 500;

/** Ollama drops what does not fit and says nothing. Only its count of the input gives that away. */
function wasTruncated({ messages }: Body, inputTokens: number): boolean {
  const texts = (messages as { content: unknown }[]).flatMap(({ content }) =>
    Array.isArray(content) ? content.map(({ text = '' }) => text) : (content ?? ''),
  );
  const fewestTokens =
    texts.join('').replace(/([\s=*_-])\1+/g, '$1').length / mostCharactersPerToken;
  return inputTokens > 0 && fewestTokens > inputTokens + fewestTokensLost;
}
