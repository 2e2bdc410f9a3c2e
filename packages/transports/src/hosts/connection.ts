import { BehaviorSubject } from 'rxjs';
import { describeError, type HostStatus } from '#core';
import { createWatchdog, stringify, type Watchdog } from '#protocols';

/** What the standard `WebSocket` and that of the `ws` package have in common. */
export interface Socket {
  binaryType: string;
  send(data: string): void;
  close(): void;
  addEventListener(type: 'open' | 'close' | 'error', listener: () => void): void;
  addEventListener(type: 'message', listener: (event: { data: unknown }) => void): void;
}

export interface ConnectionSetting {
  connect(): Socket | Promise<Socket>;
  onOpen(): void;
  onData(data: unknown): void;
  onLost(): void;
}

const connectTimeout = 15_000;
const longestPause = 10_000;

/** A socket that opens again by itself, with a growing pause. */
export class Connection {
  readonly state = new BehaviorSubject<Omit<HostStatus, 'capabilities'>>({
    connection: 'connecting',
  });
  readonly #setting: ConnectionSetting;
  #socket: Socket | undefined;
  #watchdog: Watchdog | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #failures = 0;

  constructor(setting: ConnectionSetting) {
    this.#setting = setting;
    void this.#open();
  }

  get isOnline(): boolean {
    return this.state.value.connection === 'online';
  }

  send(frame: unknown): void {
    if (!this.isOnline) throw new Error('There is no connection.');
    this.#socket?.send(stringify(frame));
  }

  /** Gives the socket up if nothing arrives in this time. A dead one may never close by itself. */
  expectWithin(milliseconds: number): void {
    this.#watchdog?.expectWithin(milliseconds);
  }

  close(): void {
    this.#release();
    this.state.next({ connection: 'closed' });
  }

  async #open(): Promise<void> {
    try {
      const socket = await this.#setting.connect();
      // An error is followed by `close`, but `ws` throws one that nothing listens for.
      socket.addEventListener('error', () => {});
      if (this.state.value.connection === 'closed') socket.close();
      else this.#adopt(socket);
    } catch (error) {
      this.#retry(describeError(error).message);
    }
  }

  #adopt(socket: Socket): void {
    const isCurrent = (): boolean => this.#socket === socket;
    this.#socket = socket;
    this.#watchdog = createWatchdog(() => this.#retry());
    this.expectWithin(connectTimeout);
    socket.binaryType = 'arraybuffer';
    socket.addEventListener('close', () => isCurrent() && this.#retry());
    socket.addEventListener('open', () => {
      if (!isCurrent()) return;
      this.expectWithin(Infinity);
      this.state.next({ connection: 'online' });
      this.#setting.onOpen();
    });
    socket.addEventListener('message', ({ data }) => {
      if (!isCurrent()) return;
      this.#failures = 0;
      this.#setting.onData(data);
    });
  }

  #retry(problem?: string): void {
    if (this.state.value.connection === 'closed') return;
    const wasOnline = this.isOnline;
    const pause = Math.min(250 * 2 ** this.#failures++, longestPause);
    this.#release();
    this.#timer = setTimeout(() => void this.#open(), pause * (0.5 + Math.random() / 2));
    this.state.next({ connection: 'offline', ...(problem && { problem }) });
    if (wasOnline) this.#setting.onLost();
  }

  #release(): void {
    const socket = this.#socket;
    this.#socket = undefined;
    this.#watchdog?.stop();
    this.#watchdog = undefined;
    clearTimeout(this.#timer);
    socket?.close();
  }
}
