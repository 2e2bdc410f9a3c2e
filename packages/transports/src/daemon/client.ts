// The client of liveturn's own daemon: any number of sessions over one socket, and its JSON routes.
import { BehaviorSubject, Observable, ReplaySubject, Subject, takeUntil } from 'rxjs';
import {
  CommandError,
  createId,
  isAgentEvent,
  parseCommand,
  wireVersion,
  type Conversation,
  type DirectoryChange,
  type Host,
  type NewSession,
  type SessionDirectory,
  type SessionQuery,
  type SessionSummary,
} from '#core';
import { object, parseJson } from '#protocols';
import { RemoteSession } from '../connection/remote-session.js';
import { SocketConnection, type Socket } from '../connection/socket-connection.js';
import { parseAddress, type DaemonAddress } from './address.js';
import { CommandSender } from './commands.js';
import type { ClientFrame, ServerFrame } from './frames.js';
import { download, sessionPath } from './transfers.js';

export interface DaemonClientOptions {
  /** By default, the `token` in the address. */
  readonly token?: string;
  /** For runtimes with no global one, such as Node 20. The `ws` package will do. */
  readonly WebSocket?: new (url: string) => unknown;
  /** After this much silence a ping is sent, and after as much again the socket counts as dead. */
  readonly heartbeatMs?: number;
  /** The first wait before reconnecting. It doubles with each failure, up to 32 times as long. */
  readonly retryMs?: number;
  /**
   * Events only refer to large files and results, which `readStored` fetches. The elements do that
   * by themselves, so turn it on for any page that draws with them.
   */
  readonly references?: boolean;
}

/** A daemon's sessions, over one socket. */
export interface DaemonClient extends SessionDirectory {
  open(id: string, options?: { create?: boolean }): Host;
  /** Calls any of the daemon's JSON routes. */
  request<Result>(method: string, path: string, body?: unknown): Promise<Result>;
  close(): void;
}

/** Connects to the address that the daemon printed, and keeps reconnecting until it is closed. */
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
): Host & { readonly sessionId: string } {
  const parsed = parseAddress(address, options.token);
  const client = new Client(parsed, options);
  const id = options.sessionId ?? parsed.sessionId ?? rememberedSession(parsed.http.href);
  const host = client.open(id, { create: true });
  return {
    ...host,
    sessionId: id,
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

const protocol = 1;

const frameOf = (json: string): ServerFrame => object(parseJson(json)) as ServerFrame;

/** All hosts of one session share one subscription. */
class SharedSession extends RemoteSession {
  hosts = 0;

  constructor(
    readonly create: boolean,
    readonly sender: CommandSender,
  ) {
    super();
  }
}

class Client implements DaemonClient {
  readonly #address: DaemonAddress;
  readonly #connection: SocketConnection;
  readonly #sessions = new Map<string, SharedSession>();
  readonly #changes = new Subject<DirectoryChange>();
  readonly #references: boolean | undefined;
  readonly #awaitingPong: (() => void)[] = [];
  /** The start of a frame that is coming in pieces. */
  #pieces = '';

  readonly changes = new Observable<DirectoryChange>((subscriber) => {
    if (!this.#changes.observed) this.#send({ type: 'watch' });
    return this.#changes.subscribe(subscriber);
  });

  constructor(address: DaemonAddress, options: DaemonClientOptions) {
    const { WebSocket = globalThis.WebSocket, heartbeatMs = 10_000, retryMs } = options;
    if (!WebSocket) throw new TypeError('There is no WebSocket here. Pass one as an option.');
    this.#address = address;
    this.#references = options.references;
    this.#connection = new SocketConnection({
      open: () => new WebSocket(address.socket.href) as Socket,
      onData: (data) => this.#receive(frameOf(String(data))),
      onLost: (loss) => loss === 'failed' && void this.#closeIfRefused(),
      patience: () => heartbeatMs,
      ping: { type: 'ping' } satisfies ClientFrame,
      retryMs,
    });
    this.#connection.state.subscribe((state) => {
      for (const [id, session] of this.#sessions) {
        session.follow(state);
        this.#subscribe(id, session);
      }
      if (this.#changes.observed) this.#send({ type: 'watch' });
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
        await session.sender.dispatch(parseCommand(command));
      },
      readStored: (reference, options) => download(this.#address, id, reference, options),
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
      // A deletion may be the last thing that a closing page does.
      keepalive: method === 'DELETE',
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
    this.#connection.close();
  }

  /** Does nothing while offline, since all that is sent this way is sent again on each return. */
  #send(frame: ClientFrame): void {
    if (this.#connection.isOnline) this.#connection.send(frame);
  }

  /** Asks for a session's events, from the last one seen. */
  #subscribe(sessionId: string, { conversation, create, isClosed }: SharedSession): void {
    if (isClosed) return;
    const after = conversation?.cursor ?? undefined;
    this.#send({
      type: 'subscribe',
      sessionId,
      after,
      create: create || undefined,
      reads: wireVersion,
      references: this.#references,
    });
  }

  #join(id: string, create: boolean): SharedSession {
    let session = this.#sessions.get(id);
    if (!session || session.isClosed) {
      const fresh: SharedSession = new SharedSession(
        create,
        this.#senderFor(id, () => fresh),
      );
      this.#sessions.set(id, (session = fresh));
      session.follow(this.#connection.state.value);
      this.#subscribe(id, session);
    }
    session.hosts++;
    return session;
  }

  #leave(id: string, session: SharedSession): void {
    if (--session.hosts > 0 || this.#sessions.get(id) !== session) return;
    this.#sessions.delete(id);
    this.#send({ type: 'unsubscribe', sessionId: id });
  }

  #senderFor(sessionId: string, session: () => SharedSession): CommandSender {
    return new CommandSender({
      sessionId,
      address: this.#address,
      connection: this.#connection,
      send: (frame) => this.#send(frame),
      afterFrames: (callback) => {
        this.#awaitingPong.push(callback);
        this.#send({ type: 'ping' });
      },
      epoch: () => session().conversation?.cursor?.epoch ?? 0,
      ensureSession: async () =>
        session().create && !session().conversation && this.create({ id: sessionId }),
      onUpload: (upload) => session().status.next({ ...session().status.value, upload }),
    });
  }

  #receive(frame: ServerFrame): void {
    const session = 'sessionId' in frame ? this.#sessions.get(frame.sessionId) : undefined;
    switch (frame.type) {
      case 'piece': {
        const json = this.#pieces + frame.text;
        this.#pieces = frame.last ? '' : json;
        return frame.last ? this.#receive(frameOf(json)) : undefined;
      }
      case 'pong':
        return this.#awaitingPong.splice(0).forEach((callback) => callback());
      case 'hello':
        this.#pieces = '';
        if (frame.protocol === protocol) return this.#connection.resume();
        return this.#connection.close(
          `The daemon speaks protocol ${frame.protocol}, and this page speaks ${protocol}.`,
        );
      case 'event':
        if (!session || !isAgentEvent(frame.event, (fault) => session.diagnostics.next(fault)))
          return;
        // Events before the snapshot are left over from an earlier subscription to the session.
        if (session.conversation || frame.event.type === 'snapshot')
          session.receive(session.sender.receive(frame.event));
        return;
      case 'status':
        return session?.status.next(frame.status);
      case 'diagnostic':
        return session?.diagnostics.next(frame.diagnostic);
      case 'ack':
        return this.#connection.acknowledge(frame.id, frame);
      case 'directory':
        return this.#changes.next(frame.change);
      case 'error':
        return this.#sessions.forEach(({ diagnostics }) => diagnostics.next(frame.error));
      default: {
        if (typeof object(frame).type === 'string') return;
        const message = 'Skipped a frame that is not of the protocol.';
        this.#receive({ type: 'error', error: { code: 'malformed-frame', message } });
      }
    }
  }

  /** Browsers do not tell why a socket would not open, so this asks over HTTP. */
  async #closeIfRefused(): Promise<void> {
    await this.list({ limit: 0 }).catch(({ code, message }: CommandError) => {
      if (code === 'unauthorized' || code === 'forbidden') this.#connection.close(message);
    });
  }
}
