import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import { firstValueFrom } from 'rxjs';
import { WebSocketServer } from 'ws';
import { CommandError } from '#core';
import type { Hub } from '#agent';
import { logToStderr, type Logger } from '../log.js';
import { createGuard, hasToken, type GuardOptions } from './guard.js';
import {
  check,
  failureOf,
  readJson,
  refuseUpgrade,
  sendFailure,
  sendJson,
  type Failure,
} from './http.js';
import { RateLimit, defaultLimits, type Limits } from './limits.js';
import { route, type Routes } from './routes.js';
import { SocketConnection } from './socket.js';
import { Visitor } from './visitor.js';

export interface GatewayOptions<User> extends GuardOptions {
  /** The secret that every request must carry. Give this or `authenticate`. */
  readonly token?: string;
  /** Says who sent a request or opened a socket. Nothing, or false, turns them away. */
  authenticate?(
    request: IncomingMessage,
  ): User | undefined | null | false | Promise<User | undefined | null | false>;
  /** Says whether a user may open or create a session. By default, every user may. */
  authorize?(user: User, sessionId: string, action: 'open' | 'create'): boolean | Promise<boolean>;
  /** The path that the socket is at and the routes are under, such as `/agent`. */
  readonly basePath?: string;
  readonly limits?: Partial<Limits>;
  readonly log?: Logger;
}

type Listener = (...args: unknown[]) => void;

/** Decides who gets in, and hands them to a route or a socket. */
export class Gateway<User> {
  readonly #hub: Hub;
  readonly #routes: Routes;
  readonly #options: GatewayOptions<User>;
  readonly #limits: Limits;
  readonly #log: Logger;
  readonly #guard: (request: IncomingMessage) => void;
  readonly #sockets: WebSocketServer;
  readonly #streams = new Set<ServerResponse>();
  readonly #rates = new Map<string, RateLimit>();
  readonly #detachers: (() => void)[] = [];

  constructor(server: Server, hub: Hub, routes: Routes, options: GatewayOptions<User>) {
    this.#hub = hub;
    this.#routes = routes;
    this.#options = options;
    this.#limits = { ...defaultLimits, ...options.limits };
    this.#log = options.log ?? logToStderr;
    this.#guard = createGuard(options);
    this.#sockets = new WebSocketServer({ noServer: true, maxPayload: this.#limits.messageBytes });

    const roots = new Set(['health', ...Object.keys(routes).map((key) => key.split('/')[1])]);
    this.#intercept(server, 'request', (path) => roots.has(path.split('/')[1]), this.#onRequest);
    this.#intercept(server, 'upgrade', (path) => path === '' || path === '/', this.#onUpgrade);
    const forgetRates = setInterval(() => this.#rates.clear(), 60_000).unref();
    this.#detachers.push(() => clearInterval(forgetRates));
  }

  /** Gives the server back to its own listeners, and hangs up so that clients reconnect. */
  close(): void {
    for (const detach of this.#detachers.splice(0)) detach();
    for (const response of this.#streams) response.end();
    for (const socket of this.#sockets.clients) {
      socket.close(1001, 'The daemon is stopping.');
      setTimeout(() => socket.terminate(), 1000).unref();
    }
  }

  /** Takes the paths that are ours, and passes all else to the listeners that the server had. */
  #intercept<Rest extends unknown[]>(
    server: Server,
    event: 'request' | 'upgrade',
    isOurs: (path: string) => boolean,
    handle: (path: string, url: URL, request: IncomingMessage, ...rest: Rest) => Promise<void>,
  ): void {
    const others = server.listeners(event) as Listener[];
    const base = (this.#options.basePath ?? '').replace(/^\/?/, '/').replace(/\/$/, '');
    const listener = (request: IncomingMessage, ...rest: Rest): void => {
      const target = `http://daemon${request.url}`;
      const url = URL.canParse(target) ? new URL(target) : undefined;
      const path = url?.pathname.slice(base.length) ?? '';
      if (url && `${url.pathname}/`.startsWith(`${base}/`) && isOurs(path)) {
        void handle(path, url, request, ...rest);
      } else if (others.length > 0 || server.listenerCount(event) > 1) {
        for (const other of others) other.call(server, request, ...rest);
      } else {
        const missing = { code: 'not-found', message: 'There is nothing at this path.' };
        if (event === 'request') sendFailure(rest[0] as ServerResponse, missing);
        else
          refuseUpgrade(
            (rest[0] as Duplex).on('error', () => undefined),
            missing,
          );
      }
    };
    server.removeAllListeners(event).on(event, listener as Listener);
    this.#detachers.push(() => {
      server.off(event, listener as Listener);
      for (const other of others) server.on(event, other);
    });
  }

  readonly #onRequest = async (
    path: string,
    url: URL,
    request: IncomingMessage,
    response: ServerResponse,
  ): Promise<void> => {
    try {
      this.#guard(request);
      if (allowCrossOrigin(request, response)) return;
      if (path === '/health') return await this.#reportHealth(response);
      await route(this.#routes, path, {
        request,
        response,
        query: Object.fromEntries(url.searchParams),
        visitor: await this.#admit(request, url),
        limits: this.#limits,
        body: async (schema) =>
          check(schema, await readJson(request, this.#limits.messageBytes), 'body'),
        holdOpen: () => {
          this.#requireRoom();
          this.#streams.add(response);
          response.on('close', () => this.#streams.delete(response));
        },
      });
    } catch (error) {
      sendFailure(response, this.#logged(error, request, path));
      request.resume();
    }
  };

  readonly #onUpgrade = async (
    path: string,
    url: URL,
    request: IncomingMessage,
    stream: Duplex,
    head: Buffer,
  ): Promise<void> => {
    // Until the socket takes over, nothing else listens for a reset.
    stream.on('error', () => stream.destroy());
    try {
      this.#guard(request);
      const visitor = await this.#admit(request, url);
      this.#requireRoom();
      this.#sockets.handleUpgrade(request, stream, head, (socket) => {
        new SocketConnection(socket, stream, visitor, this.#limits);
      });
    } catch (error) {
      refuseUpgrade(stream, this.#logged(error, request, path));
    }
  };

  async #admit(request: IncomingMessage, url: URL): Promise<Visitor> {
    const { token, authenticate, authorize } = this.#options;
    const user = authenticate ? await authenticate(request) : hasToken(request, url, token ?? '');
    const isKnown = user !== undefined && user !== null && user !== false && user !== '';
    // Strangers have an allowance of their own, so that they cannot use up the user's.
    const key = `${isKnown} ${request.socket.remoteAddress}`;
    const rate = this.#rates.get(key) ?? new RateLimit(this.#limits.perSecond);
    this.#rates.set(key, rate);
    if (!rate.allows()) {
      throw new CommandError(
        'rate',
        `An address can make ${this.#limits.perSecond} requests a second.`,
      );
    }
    if (!isKnown) {
      const advice = authenticate
        ? 'Sign in first.'
        : 'Open the address that the daemon printed, with its token.';
      throw new CommandError('unauthorized', `The daemon did not let you in. ${advice}`);
    }
    return new Visitor(
      this.#hub,
      authorize && ((id, action) => authorize(user as User, id, action)),
    );
  }

  #requireRoom(): void {
    const { connections } = this.#limits;
    if (this.#sockets.clients.size + this.#streams.size >= connections) {
      throw new CommandError('full', `The daemon holds its limit of ${connections} connections.`);
    }
  }

  async #reportHealth(response: ServerResponse): Promise<void> {
    const problem = await firstValueFrom(this.#hub.storageProblem);
    sendJson(response, problem ? 503 : 200, { status: problem ? 'not-saving' : 'ok' });
  }

  #logged(error: unknown, { method }: IncomingMessage, path: string): Failure {
    const failure = failureOf(error);
    // A flood must not become a flood of log lines.
    if (failure.code !== 'rate') {
      const level = failure.code === 'internal' ? 'error' : 'warn';
      const cause = level === 'error' ? failure : { code: failure.code };
      this.#log(level, 'request.refused', { method, path: path.slice(0, 200), ...cause });
    }
    return failure;
  }
}

/** For an origin that the guard has passed. Returns true if it answered a preflight request. */
function allowCrossOrigin({ method, headers }: IncomingMessage, response: ServerResponse): boolean {
  response.setHeader('vary', 'origin');
  if (headers.origin === undefined) return false;
  response.setHeader('access-control-allow-origin', headers.origin);
  response.setHeader('access-control-allow-credentials', 'true');
  response.setHeader('access-control-expose-headers', 'x-vercel-ai-ui-message-stream, retry-after');
  if (method !== 'OPTIONS') return false;
  response.writeHead(204, {
    'access-control-allow-methods': 'GET, POST, PUT, PATCH, DELETE',
    'access-control-allow-headers': headers['access-control-request-headers'] ?? '',
    'access-control-max-age': '600',
  });
  response.end();
  return true;
}
