import { BehaviorSubject, Observable, ReplaySubject, Subject, takeUntil } from 'rxjs';
import {
  CommandError,
  createId,
  type Conversation,
  type DirectoryChange,
  type Host,
  type NewSession,
  type SessionDirectory,
  type SessionQuery,
  type SessionSummary,
} from '#core';
import { parseAddress, type DaemonAddress } from './address.js';
import type { ServerFrame } from './frames.js';
import { Outbox } from './outbox.js';
import { ReconnectingSocket, type SocketOptions } from './reconnecting-socket.js';
import { RemoteSession } from './remote-session.js';

export interface DaemonClientOptions extends SocketOptions {
  /** By default, the `token` in the address. */
  readonly token?: string;
}

/** A daemon's sessions, over one socket. */
export interface DaemonClient extends SessionDirectory {
  open(id: string, options?: { create?: boolean }): Host;
  /** Calls any of the daemon's JSON routes. */
  request<Result>(method: string, path: string, body?: unknown): Promise<Result>;
  close(): void;
}

export function connectDaemon(
  address: string | URL,
  options: DaemonClientOptions = {},
): DaemonClient {
  return new Client(parseAddress(address, options.token), options);
}

/**
 * One session of a daemon: the one that the address names with `session=`, or else one that this
 * tab keeps for this address, so that a reload returns to it.
 */
export function daemonHost(
  address: string | URL,
  options: DaemonClientOptions & { readonly sessionId?: string } = {},
): Host {
  const parsed = parseAddress(address, options.token);
  const client = new Client(parsed, options);
  const id = options.sessionId ?? parsed.sessionId ?? rememberedSession(parsed.http.href);
  const host = client.open(id, { create: true });
  return {
    ...host,
    close() {
      host.close();
      client.close();
    },
  };
}

function rememberedSession(address: string): string {
  const key = `liveturn:v1:session:${address}`;
  try {
    const id = sessionStorage.getItem(key) ?? createId();
    sessionStorage.setItem(key, id);
    return id;
  } catch {
    // Storage is absent outside browsers, and a page may forbid it.
    return createId();
  }
}

const sessionPath = (id: string): string => `sessions/${encodeURIComponent(id)}`;

class Client implements DaemonClient {
  readonly #address: DaemonAddress;
  readonly #socket: ReconnectingSocket;
  readonly #outbox: Outbox;
  readonly #sessions = new Map<string, RemoteSession>();
  readonly #changes = new Subject<DirectoryChange>();

  readonly changes = new Observable<DirectoryChange>((subscriber) => {
    if (!this.#changes.observed) this.#socket.send({ type: 'watch' });
    return this.#changes.subscribe(subscriber);
  });

  constructor(address: DaemonAddress, options: SocketOptions) {
    this.#address = address;
    this.#socket = new ReconnectingSocket(address.socket, options, () => this.#findRefusal());
    this.#outbox = new Outbox(this.#socket);
    this.#socket.frames.subscribe((frame) => this.#receive(frame));
    this.#socket.state.subscribe((state) => {
      for (const session of this.#sessions.values()) session.followSocket(state);
      if (state.connection === 'online') this.#catchUp();
      if (state.connection === 'closed')
        this.#outbox.abandon(state.problem ?? 'The connection is closed.');
    });
  }

  async list(query: SessionQuery = {}): Promise<readonly SessionSummary[]> {
    const given = Object.entries(query).filter(([, value]) => value !== undefined);
    const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
    return (await this.request<{ sessions: SessionSummary[] }>('GET', `sessions?${search}`))
      .sessions;
  }

  create(session: NewSession = {}): Promise<SessionSummary> {
    return this.request('POST', 'sessions', session);
  }

  async read(id: string): Promise<Conversation> {
    return (await this.request<{ conversation: Conversation }>('GET', sessionPath(id)))
      .conversation;
  }

  async remove(id: string): Promise<void> {
    await this.request('DELETE', sessionPath(id));
  }

  open(id: string, { create = false } = {}): Host {
    const session = this.#join(id, create);
    const closed = new ReplaySubject<void>(1);
    const status = new BehaviorSubject(session.status.value);
    const following = session.status.subscribe(status);
    return {
      events: session.events.pipe(takeUntil(closed)),
      diagnostics: session.diagnostics.pipe(takeUntil(closed)),
      status,
      dispatch: async (command) => {
        const { connection, problem = 'The session is closed.' } = status.value;
        if (connection === 'closed') throw new CommandError('closed', problem);
        await this.#outbox.send(id, command);
      },
      close: () => {
        if (following.closed) return;
        following.unsubscribe();
        closed.next();
        status.next({ connection: 'closed', capabilities: {} });
        this.#leave(id, session);
      },
    };
  }

  async request<Result>(method: string, path: string, body?: unknown): Promise<Result> {
    const { http, token } = this.#address;
    const response = await fetch(new URL(path, http), {
      method,
      headers: {
        ...(token !== undefined && { authorization: `Bearer ${token}` }),
        ...(body !== undefined && { 'content-type': 'application/json' }),
      },
      body: body === undefined ? undefined : JSON.stringify(body),
    }).catch(() => {
      throw new CommandError('offline', `The daemon at ${http.host} cannot be reached.`);
    });
    const result = await response.json().catch(() => undefined);
    if (response.ok) return result;
    const { code = 'failed', message = `The daemon answered ${response.status}.` } =
      result?.error ?? {};
    throw new CommandError(code, message);
  }

  close(): void {
    this.#socket.close();
  }

  #join(id: string, create: boolean): RemoteSession {
    let session = this.#sessions.get(id);
    if (!session || session.isClosed) {
      this.#sessions.set(id, (session = new RemoteSession(id, create)));
      session.followSocket(this.#socket.state.value);
      this.#socket.send(session.subscribeFrame());
    }
    session.users++;
    return session;
  }

  #leave(id: string, session: RemoteSession): void {
    if (--session.users > 0 || this.#sessions.get(id) !== session) return;
    this.#sessions.delete(id);
    this.#socket.send({ type: 'unsubscribe', sessionId: id });
  }

  #catchUp(): void {
    for (const session of this.#sessions.values()) {
      if (!session.isClosed) this.#socket.send(session.subscribeFrame());
    }
    this.#outbox.sendAgain();
    if (this.#changes.observed) this.#socket.send({ type: 'watch' });
  }

  #receive(frame: ServerFrame): void {
    switch (frame.type) {
      case 'event':
        return this.#sessions.get(frame.sessionId)?.receive(frame.event);
      case 'status':
        return this.#sessions.get(frame.sessionId)?.status.next(frame.status);
      case 'diagnostic':
        return this.#sessions.get(frame.sessionId)?.diagnostics.next(frame.diagnostic);
      case 'ack':
        return this.#outbox.acknowledge(frame.id, frame.error);
      case 'directory':
        return this.#changes.next(frame.change);
      case 'error':
        for (const session of this.#sessions.values()) session.diagnostics.next(frame.error);
    }
  }

  async #findRefusal(): Promise<string | undefined> {
    try {
      await this.list({ limit: 0 });
      return undefined;
    } catch (error) {
      const { code, message } = error as CommandError;
      return code === 'unauthorized' || code === 'forbidden' ? message : undefined;
    }
  }
}
