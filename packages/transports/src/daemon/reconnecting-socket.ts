import { BehaviorSubject, Subject, Subscription, fromEvent, merge } from 'rxjs';
import type { HostStatus } from '#core';
import type { ClientFrame, ServerFrame } from './frames.js';

export interface SocketOptions {
  /** For runtimes with no global one, such as Node 20. The `ws` package will do. */
  readonly WebSocket?: new (url: string) => unknown;
  /** After this much silence a ping is sent, and after as much again the socket counts as dead. */
  readonly heartbeatMs?: number;
  /** The first wait before reconnecting. It doubles with each failure, up to 32 times as long. */
  readonly retryMs?: number;
}

export type SocketState = Omit<HostStatus, 'capabilities'>;

const protocol = 1;
const wakeUpCheckMs = 3000;

/** A socket to a daemon that notices when it has died and comes back by itself. */
export class ReconnectingSocket {
  readonly frames = new Subject<ServerFrame>();
  readonly state = new BehaviorSubject<SocketState>({ connection: 'connecting' });
  readonly #url: string;
  readonly #WebSocket: typeof WebSocket;
  readonly #heartbeatMs: number;
  readonly #retryMs: number;
  readonly #findRefusal: () => Promise<string | undefined>;
  readonly #wakeUps: Subscription;
  #socket: WebSocket | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #failures = 0;
  #hasHeard = false;

  /** `findRefusal` asks over HTTP why the socket will not open, which browsers do not tell. */
  constructor(url: URL, options: SocketOptions, findRefusal: () => Promise<string | undefined>) {
    this.#url = url.href;
    this.#WebSocket = (options.WebSocket ?? globalThis.WebSocket) as typeof WebSocket;
    if (!this.#WebSocket) throw new TypeError('There is no WebSocket here. Pass one as an option.');
    this.#heartbeatMs = options.heartbeatMs ?? 10_000;
    this.#retryMs = options.retryMs ?? 250;
    this.#findRefusal = findRefusal;
    this.#wakeUps = globalThis.document
      ? merge(fromEvent(document, 'visibilitychange'), fromEvent(window, 'online')).subscribe(() =>
          this.#wakeUp(),
        )
      : new Subscription();
    this.#connect();
  }

  /** Does nothing while offline: callers send again when the state turns online. */
  send(frame: ClientFrame): void {
    if (this.state.value.connection === 'online') this.#socket?.send(JSON.stringify(frame));
  }

  close(problem?: string): void {
    if (this.state.value.connection === 'closed') return;
    this.#drop();
    this.#wakeUps.unsubscribe();
    this.state.next({ connection: 'closed', problem });
  }

  #connect(): void {
    const socket = (this.#socket = new this.#WebSocket(this.#url));
    socket.onmessage = ({ data }) => this.#receive(data);
    socket.onclose = () => this.#reconnect();
    // A close always follows. Without a listener, the `ws` package would throw.
    socket.onerror = () => undefined;
    this.#expectAnswer(this.#heartbeatMs);
  }

  #receive(data: unknown): void {
    this.#hasHeard = true;
    let frame: ServerFrame | null;
    try {
      frame = JSON.parse(String(data));
    } catch {
      frame = null;
    }
    if (typeof frame?.type !== 'string') {
      const error = {
        code: 'malformed-frame',
        message: 'Skipped a frame that is not of the protocol.',
      };
      this.frames.next({ type: 'error', error });
    } else if (frame.type !== 'hello') {
      this.frames.next(frame);
    } else if (frame.protocol === protocol) {
      this.#failures = 0;
      this.state.next({ connection: 'online' });
    } else {
      this.close(`The daemon speaks protocol ${frame.protocol}, and this page speaks ${protocol}.`);
    }
  }

  #after(ms: number, callback: () => void): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(callback, ms);
  }

  /** Looks now and then at whether anything came, which is cheaper than a timer for each frame. */
  #listen(): void {
    this.#hasHeard = false;
    this.#after(this.#heartbeatMs, () =>
      this.#hasHeard ? this.#listen() : this.#ping(this.#heartbeatMs),
    );
  }

  #ping(patienceMs: number): void {
    this.send({ type: 'ping' });
    this.#expectAnswer(patienceMs);
  }

  #expectAnswer(ms: number): void {
    this.#hasHeard = false;
    this.#after(ms, () => {
      if (this.#hasHeard && this.state.value.connection === 'online') this.#listen();
      else this.#reconnect();
    });
  }

  #wakeUp(): void {
    if (document.hidden) return;
    if (!this.#socket) this.#connect();
    else if (this.state.value.connection === 'online') {
      this.#ping(Math.min(wakeUpCheckMs, this.#heartbeatMs));
    }
  }

  #reconnect(): void {
    const wasOnline = this.state.value.connection === 'online';
    this.#drop();
    // Jitter keeps the clients of a restarted daemon from all coming back at once.
    const longest = this.#retryMs * 2 ** Math.min(this.#failures++, 5);
    this.#after(longest * (0.5 + Math.random() / 2), () => this.#connect());
    if (this.state.value.connection !== 'offline') this.state.next({ connection: 'offline' });
    if (!wasOnline) void this.#findRefusal().then((refusal) => refusal && this.close(refusal));
  }

  #drop(): void {
    clearTimeout(this.#timer);
    const socket = this.#socket;
    this.#socket = undefined;
    if (!socket) return;
    socket.onmessage = socket.onclose = null;
    socket.close();
  }
}
