import { once } from 'node:events';
import { WebSocket } from 'ws';
import { now } from './clock.js';

const stampedDelta = /<(\d+)@([\d.]+)>/g;

/** One session's client on a socket of its own, doing as little as it can, so as not to be measured. */
export class Listener {
  readonly name: string;
  /** Deltas that did not follow the one before. */
  outOfOrder = 0;
  received = 0;
  onDelta: ((latencyMs: number) => void) | undefined;
  onRunEnd: (() => void) | undefined;
  readonly #socket: WebSocket;
  #commands = 0;

  static async connect(address: string, name: string): Promise<Listener> {
    const socket = new WebSocket(address.replace('http', 'ws'));
    await once(socket, 'open');
    return new Listener(socket, name);
  }

  private constructor(socket: WebSocket, name: string) {
    this.name = name;
    this.#socket = socket;
    socket.on('error', () => undefined);
    socket.on('message', (data) => {
      const frame = String(data);
      if (frame.includes('"run.ended"')) return this.onRunEnd?.();
      for (const [, count, due] of frame.matchAll(stampedDelta)) {
        if (Number(count) !== this.received++) this.outOfOrder++;
        this.onDelta?.(now() - Number(due));
      }
    });
    const asTheClientDoes = { create: true, reads: 2, references: true };
    socket.send(JSON.stringify({ type: 'subscribe', sessionId: name, ...asTheClientDoes }));
  }

  ask(deltas: number): void {
    this.received = 0;
    this.#command({
      type: 'send',
      prompt: { id: `p${this.#commands}`, text: `${this.name} ${deltas}` },
    });
  }

  stop(): void {
    this.#command({ type: 'stop' });
  }

  close(): void {
    this.#socket.close();
  }

  #command(command: object): void {
    this.#socket.send(
      JSON.stringify({
        type: 'command',
        id: `c${this.#commands++}`,
        sessionId: this.name,
        command,
      }),
    );
  }
}

export async function connectMany(
  address: string,
  prefix: string,
  count: number,
): Promise<Listener[]> {
  const listeners: Listener[] = [];
  for (let index = 0; index < count; index++)
    listeners.push(await Listener.connect(address, `${prefix}-${index}`));
  return listeners;
}
