import { CommandError, createId, parseCommand, type Command } from '#core';
import type { ClientFrame } from './frames.js';
import type { ReconnectingSocket } from './reconnecting-socket.js';

interface Unacknowledged {
  readonly frame: ClientFrame;
  resolve(): void;
  reject(error: CommandError): void;
}

/** The daemon's limit on a frame, less room for the envelope. */
const longestCommandBytes = 32 * 1024 * 1024 - 1024;

/** Keeps each command until the daemon acknowledges it, and sends it again after a reconnect. */
export class Outbox {
  readonly #socket: ReconnectingSocket;
  readonly #waiting = new Map<string, Unacknowledged>();

  constructor(socket: ReconnectingSocket) {
    this.#socket = socket;
  }

  send(sessionId: string, unchecked: Command): Promise<void> {
    return new Promise((resolve, reject) => {
      const command = parseCommand(unchecked);
      // The daemon would hang up on it, and it would then be sent again without end.
      if (new TextEncoder().encode(JSON.stringify(command)).length > longestCommandBytes) {
        throw new CommandError('limit', 'A command can be at most 32 MB.');
      }
      const frame = { type: 'command', id: createId(), sessionId, command } as const;
      this.#waiting.set(frame.id, { frame, resolve, reject });
      this.#socket.send(frame);
    });
  }

  sendAgain(): void {
    for (const { frame } of this.#waiting.values()) this.#socket.send(frame);
  }

  acknowledge(id: string, error?: { code: string; message: string }): void {
    const waiting = this.#waiting.get(id);
    this.#waiting.delete(id);
    if (error) waiting?.reject(new CommandError(error.code, error.message));
    else waiting?.resolve();
  }

  abandon(message: string): void {
    for (const id of this.#waiting.keys()) this.acknowledge(id, { code: 'closed', message });
  }
}
