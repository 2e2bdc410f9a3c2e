// A connection over a WebSocket, which notices when it has died and opens it again.
import { NEVER, fromEvent, merge, type Subscription } from 'rxjs';
import { describeError } from '#core';
import { createWatchdog, stringify, type Watchdog } from '#protocols';
import { Connection } from './connection.js';

/** What the standard `WebSocket` and that of the `ws` package have in common. */
export interface Socket {
  binaryType: string;
  send(data: string): void;
  close(): void;
  addEventListener(type: 'open' | 'close' | 'error', listener: () => void): void;
  addEventListener(type: 'message', listener: (event: { data: unknown }) => void): void;
}

/** A socket `failed` if it never came online. Otherwise it `closed`, or went `silent`. */
export type Loss = 'failed' | 'closed' | 'silent';

export interface SocketSetting {
  open(): Socket | Promise<Socket>;
  /** Resolves once signed in. Without it, the owner calls `resume` when the other side greets it. */
  signIn?(): Promise<void>;
  onData(data: unknown): void;
  onLost(loss: Loss): void;
  /** How long the other side may be silent at present, in milliseconds. */
  patience(): number;
  /** A frame that draws an answer. With it, a silent socket is asked before it is given up. */
  readonly ping?: unknown;
  /** The first pause before opening again. It doubles with each failure, up to 32 times as long. */
  readonly retryMs?: number;
}

const connectMs = 15_000;
const wakeUpMs = 3000;

export class SocketConnection extends Connection {
  readonly #setting: SocketSetting;
  readonly #wakeUps: Subscription;
  #socket: Socket | undefined;
  #watchdog: Watchdog | undefined;
  /** Set while it pauses between attempts. */
  #pause: ReturnType<typeof setTimeout> | undefined;
  #failures = 0;
  #isOpen = false;
  #hasPinged = false;

  constructor(setting: SocketSetting) {
    super();
    this.#setting = setting;
    const wakeUps = globalThis.document
      ? merge(fromEvent(document, 'visibilitychange'), fromEvent(window, 'online'))
      : NEVER;
    this.#wakeUps = wakeUps.subscribe(() => this.#wakeUp());
    void this.#open();
  }

  /** Sends a string as it is, and anything else as JSON, with no promise that it arrives. */
  send(frame: unknown): void {
    if (!this.#isOpen) throw new Error('There is no connection.');
    this.#socket?.send(stringify(frame));
  }

  /** Starts the wait for the next frame afresh. A dead socket may never close by itself. */
  expectFrame(): void {
    if (this.isOnline) this.#watchdog?.expectWithin(this.#setting.patience());
  }

  override close(problem?: string): void {
    this.#release();
    this.#wakeUps.unsubscribe();
    super.close(problem);
  }

  async #open(): Promise<void> {
    this.#release();
    try {
      // As a promise, even a throw reaches the owner only once its constructor has finished.
      const socket = await new Promise<Socket>((resolve) => resolve(this.#setting.open()));
      // An error is followed by `close`, but `ws` throws one that nothing listens for.
      socket.addEventListener('error', () => {});
      if (this.isClosed) socket.close();
      else this.#adopt(socket);
    } catch (error) {
      this.#retry('failed', describeError(error).message);
    }
  }

  #adopt(socket: Socket): void {
    const { signIn, onData, patience } = this.#setting;
    const isCurrent = (): boolean => this.#socket === socket;
    this.#socket = socket;
    this.#watch(Math.min(connectMs, signIn ? Infinity : patience()));
    socket.binaryType = 'arraybuffer';
    socket.addEventListener('close', () => isCurrent() && this.#retry('closed'));
    socket.addEventListener('open', async () => {
      if (!isCurrent()) return;
      this.#isOpen = true;
      if (!signIn) return;
      this.#watch(Infinity);
      await signIn();
      if (isCurrent()) this.resume();
      this.expectFrame();
    });
    socket.addEventListener('message', ({ data }) => {
      if (!isCurrent()) return;
      this.#failures = 0;
      this.#hasPinged = false;
      onData(data);
      this.expectFrame();
    });
  }

  #watch(milliseconds: number): void {
    this.#watchdog?.stop();
    this.#watchdog = createWatchdog(() => this.#ping(Infinity) || this.#retry('silent'));
    this.#watchdog.expectWithin(milliseconds);
  }

  /** Returns whether there is a new answer to wait for. */
  #ping(longestWait: number): boolean {
    const { ping, patience } = this.#setting;
    if (!ping || !this.isOnline || this.#hasPinged) return false;
    this.#hasPinged = true;
    this.send(ping);
    this.#watch(Math.min(patience(), longestWait));
    return true;
  }

  /** The tab or the network is back, so this is no time to pause or to trust an old socket. */
  #wakeUp(): void {
    if (document.hidden) return;
    if (this.#pause) void this.#open();
    else this.#ping(wakeUpMs);
  }

  #retry(loss: Loss, problem?: string): void {
    if (this.isClosed) return;
    const { retryMs = 250, onLost } = this.#setting;
    const wasOnline = this.isOnline;
    this.#release();
    // Jitter keeps the clients of a restarted daemon from all coming back at once.
    const pause = retryMs * 2 ** Math.min(this.#failures++, 5) * (0.5 + Math.random() / 2);
    this.#pause = setTimeout(() => void this.#open(), pause);
    this.suspend(problem);
    onLost(wasOnline ? loss : 'failed');
  }

  #release(): void {
    const socket = this.#socket;
    clearTimeout(this.#pause);
    this.#watchdog?.stop();
    this.#socket = this.#watchdog = this.#pause = undefined;
    this.#isOpen = false;
    socket?.close();
  }
}
