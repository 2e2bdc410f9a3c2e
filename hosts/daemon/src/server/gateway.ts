import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import { firstValueFrom } from 'rxjs';
import { WebSocketServer } from 'ws';
import { CommandError } from '#core';
import type { Hub } from '#agent';
import { logToStderr, type Logger } from '../log.js';
import { accessOf, type AccessOptions } from './access.js';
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
import { RateLimit, defaultLimits, userShareOf, type Limits } from './limits.js';
import { route, type Routes } from './routes.js';
import { SocketConnection } from './socket.js';
import { Visitor } from './visitor.js';

export interface GatewayOptions<User> extends GuardOptions, AccessOptions<User> {
  /** The secret that every request must carry. Give this or `authenticate`. */
  readonly token?: string;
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
  readonly #connectionsByUser = new Map<string, Set<unknown>>();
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
        // It rejects only if even its refusal could not be sent.
        handle(path, url, request, ...rest).catch(() => request.socket.destroy());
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
      const visitor = await this.#admit(request, url);
      await route(this.#routes, path, {
        request,
        response,
        query: Object.fromEntries(url.searchParams),
        visitor,
        limits: this.#limits,
        body: async (schema) =>
          check(schema, await readJson(request, this.#limits.messageBytes), 'body'),
        holdOpen: () => {
          this.#count(response, visitor);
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
      this.#count(stream, visitor);
      this.#sockets.handleUpgrade(request, stream, head, (socket) => {
        new SocketConnection(socket, stream, visitor, this.#limits, this.#frameRate(visitor));
      });
    } catch (error) {
      refuseUpgrade(stream, this.#logged(error, request, path));
    }
  };

  async #admit(request: IncomingMessage, url: URL): Promise<Visitor> {
    const { token = '', authenticate } = this.#options;
    const { perSecond, heartbeatMs } = this.#limits;
    const access = await accessOf(request, () => hasToken(request, url, token), this.#options);
    const address = request.socket.remoteAddress;
    const isUser = access?.userId !== undefined;
    // Strangers have an allowance of their own, so that they cannot use up anyone else's.
    const key = isUser ? `user ${access.userId}` : `${access ? 'holder' : 'stranger'} ${address}`;
    if (!this.#rateOf(key).allows()) {
      const who = isUser ? 'A user' : 'An address';
      throw new CommandError('rate', `${who} can make ${perSecond} requests a second.`);
    }
    if (!access) {
      const advice = authenticate
        ? 'Sign in first.'
        : 'Open the address that the daemon printed, with its token.';
      throw new CommandError('unauthorized', `The daemon did not let you in. ${advice}`);
    }
    return new Visitor(this.#hub, access, heartbeatMs);
  }

  #rateOf(key: string): RateLimit {
    const rate = this.#rates.get(key) ?? new RateLimit(this.#limits.perSecond);
    this.#rates.set(key, rate);
    return rate;
  }

  /** A user's sockets share one allowance of frames. Any other socket has its own. */
  #frameRate({ userId }: Visitor): Pick<RateLimit, 'allows'> {
    if (userId === undefined) return new RateLimit(this.#limits.perSecond);
    return { allows: () => this.#rateOf(`frames ${userId}`).allows() };
  }

  /** Counts a socket or a stream until it closes. It throws if there are too many. */
  #count(connection: Duplex | ServerResponse, { userId }: Visitor): void {
    const { connections } = this.#limits;
    if (this.#sockets.clients.size + this.#streams.size >= connections) {
      throw new CommandError('full', `The daemon holds its limit of ${connections} connections.`);
    }
    if (userId === undefined || connection.destroyed) return;
    const own = this.#connectionsByUser.get(userId) ?? new Set();
    const share = userShareOf(connections);
    if (own.size >= share) throw new CommandError('full', `A user can hold ${share} connections.`);
    this.#connectionsByUser.set(userId, own.add(connection));
    connection.once('close', () => {
      own.delete(connection);
      if (own.size === 0) this.#connectionsByUser.delete(userId);
    });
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
