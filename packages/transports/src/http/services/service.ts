// A service is a backend that keeps the conversation itself and has an API of its own, where other
// backends take one POST. All of this folder loads only for a runner that names one.
import type { Message, RunContext, RunRequest } from '#core';
import { type Fields, type Turn } from '#protocols';
import type { HttpClient } from '../client.js';
import type { HttpRunnerOptions } from '../options.js';
import { createA2a } from './a2a.js';
import { createLangGraph } from './langgraph.js';

/** How a service reaches its server during one run. */
export interface Line {
  /**
   * Posts `body` as JSON, or gets the address if there is none. `path` goes after the `url` option.
   * `body` may be a function of the fields that the application adds to its requests.
   */
  send(
    path: string,
    body?: Fields | ((added: Fields) => Fields),
    headers?: Record<string, string>,
  ): Promise<Response>;
}

export interface Service {
  /** Starts a turn. `note` keeps facts on the reply, under the protocol's name. */
  post(turn: Turn, line: Line, note: (facts: Fields) => void): Promise<Response>;
  /** The reply from its start, or undefined if none is under way. `reply` is what a page has of it. */
  rejoin(request: RunRequest, reply: Message | null, line: Line): Promise<Response | undefined>;
  /** Throws if the run may still be going. */
  cancel(request: RunRequest, reply: Message | null, line: Line): Promise<void>;
}

/** What `httpRunner` calls in place of its own client's methods. */
export class ServiceClient {
  readonly #options: HttpRunnerOptions;
  readonly #client: HttpClient;
  readonly #service: Service;

  constructor(options: HttpRunnerOptions, client: HttpClient) {
    this.#options = options;
    this.#client = client;
    this.#service = options.backend === 'a2a' ? createA2a() : createLangGraph();
  }

  post(
    turn: Turn,
    context: RunContext,
    signal: AbortSignal,
    note: (facts: Fields) => void,
  ): Promise<Response> {
    return this.#service.post(turn, this.#lineFor(turn.request, context, { signal }), note);
  }

  async rejoin(request: RunRequest, context: RunContext, signal: AbortSignal): Promise<Response> {
    const line = this.#lineFor(request, context, { signal });
    return (await this.#service.rejoin(request, context.reply(), line)) ?? new Response(null);
  }

  cancel(request: RunRequest, reply: Message | null, context: RunContext): Promise<void> {
    return this.#service.cancel(
      request,
      reply,
      this.#lineFor(request, context, { keepalive: true }),
    );
  }

  #lineFor(request: RunRequest, context: RunContext, init: RequestInit): Line {
    const { url, body: fixed } = this.#options;
    return {
      send: async (path, fields, own) => {
        const extras = await context.prepareRequest?.(request);
        const [, base = '', query = ''] = /^([^?#]*)\??([^#]*)/.exec(String(url)) ?? [];
        const joined = `${base.replace(/\/$/, '')}${path}`;
        const address = path ? joined + (query && (path.includes('?') ? '&' : '?') + query) : url;
        const added = { ...fixed, ...extras?.body };
        const body = JSON.stringify(typeof fields === 'function' ? fields(added) : fields);
        const headers = { ...(fields && { 'content-type': 'application/json' }), ...own };
        const method = fields ? 'POST' : 'GET';
        return this.#client.fetch(address, { ...init, method, body }, headers, extras);
      },
    };
  }
}
