import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { Transform } from 'node:stream';
import { setTimeout } from 'node:timers/promises';

/** Passes bytes on a few at a time, at this rate. */
const throttle = (bytesPerSecond: number) =>
  new Transform({
    async transform(chunk, _, done) {
      for (let start = 0; start < chunk.length; start += 8192) {
        const piece = chunk.subarray(start, start + 8192);
        await setTimeout((1000 * piece.length) / bytesPerSecond);
        this.push(piece);
      }
      done();
    },
  });

/** A TCP relay to a loopback port, which a test can slow down, cut, freeze or point elsewhere. */
export async function flakyLink(port: number, { bytesPerSecond = 0 } = {}) {
  const sockets = new Set<Socket>();
  const link = {
    port,
    isDown: false,
    connections: () => sockets.size / 2,
    /** Returns how many connections there were. */
    cut() {
      const count = sockets.size / 2;
      for (const socket of sockets) socket.destroy();
      sockets.clear();
      return count;
    },
    /** The sockets stay open and carry nothing, as after a laptop's sleep. */
    freeze: () => sockets.forEach((socket) => socket.unpipe()),
  };
  const server = createServer({ noDelay: true }, (near) => {
    if (link.isDown) return void near.destroy();
    const far = connect({ port: link.port, host: '127.0.0.1', noDelay: true });
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from.on('error', () => {}).on('close', () => (sockets.delete(from), to.destroy()));
      (bytesPerSecond ? from.pipe(throttle(bytesPerSecond)) : from).pipe(to);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return Object.assign(link, { url, close: () => void (link.cut(), server.close()) });
}
