// Keeps a socket alive on a slow link, where one long frame would look like silence from both ends.
import type { Duplex } from 'node:stream';
import type { WebSocket } from 'ws';
import type { ServerFrame } from '#sources';

const pieceLength = 32 * 1024;
const reassureMs = 2000;

/**
 * Sends a frame's JSON. A long one goes in pieces with a ping after each, so that the client's
 * answers keep coming. A client that `joins` gets them as frames, and so sees that it is moving.
 */
export function sendText(socket: WebSocket, json: string, joins: boolean): void {
  if (json.length <= 2 * pieceLength) return socket.send(json);
  const whole = joins ? json : Buffer.from(json);
  for (let start = 0; start < whole.length; start += pieceLength) {
    const end = start + pieceLength;
    const last = end >= whole.length;
    if (typeof whole === 'string') {
      const piece: ServerFrame = { type: 'piece', text: whole.slice(start, end), last };
      socket.send(JSON.stringify(piece));
    } else {
      socket.send(whole.subarray(start, end), { binary: false, fin: last });
    }
    socket.ping();
  }
}

/** Calls `reassure` now and then while a long frame is arriving, behind which the client's ping waits. */
export function whileReceiving(socket: WebSocket, stream: Duplex, reassure: () => void): void {
  let since: number | undefined;
  const onWhole = (): void => void (since = undefined);
  socket.on('message', onWhole).on('pong', onWhole).on('ping', onWhole);
  stream.prependListener('data', () => {
    const now = performance.now();
    if (now - (since ??= now) < reassureMs) return;
    since = now;
    reassure();
  });
}
