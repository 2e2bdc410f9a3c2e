import { once } from 'node:events';
import { WebSocket } from 'ws';
import { createSession } from '#core';
import { manualRunner } from '#core/testing/manual-runner.js';
import { connectDaemon } from '#sources';
import { serveOnLoopback, temporaryFolder } from '../../../../test/support/loopback.js';
import { until } from '../../../../test/support/until.js';
import { attachDaemon, openSqliteStore } from '../index.js';

export const token = 'token-for-this-test';

/** The daemon in this process, attached to an application's server, with runs driven by hand. */
export async function embedDaemon(test, { folder = temporaryFolder(), store, ...options } = {}) {
  const site = await serveOnLoopback((_, response) => response.end('the application'));
  const { runner, runs } = manualRunner();
  const logged = [];
  const log = (level, event, fields) => logged.push({ level, event, ...fields });
  const daemon = await attachDaemon(site.server, {
    token,
    runner,
    log,
    store: store ?? (await openSqliteStore(folder)),
    ...options,
  });
  const url = site.url + (options.basePath ?? '');
  const closers = [];
  async function close() {
    closers.splice(0).forEach((closer) => closer());
    await daemon.close().finally(site.close);
  }
  test.after(() => close().catch(() => {}));

  const request = (method: string, path: string, body?, headers = {}) =>
    fetch(url + path, {
      method,
      headers: { authorization: `Bearer ${token}`, ...headers },
      body: typeof body === 'object' && !(body instanceof Uint8Array) ? JSON.stringify(body) : body,
    });

  /** A socket with no client library on it. */
  async function rawSocket(headers = {}, query = `?token=${token}`) {
    const socket = new WebSocket(url.replace('http', 'ws') + query, { headers });
    const frames = [];
    socket.on('message', (data) => frames.push(JSON.parse(String(data))));
    await once(socket, 'open');
    closers.push(() => socket.terminate());
    return { socket, frames, send: (frame) => socket.send(JSON.stringify(frame)) };
  }

  async function join(id = 's', { address = url, ...more } = {}) {
    const client = connectDaemon(address, { token, WebSocket, retryMs: 10, ...more });
    closers.push(() => client.close());
    const session = createSession({ id, host: client.open(id, { create: true }) });
    await until(() => session.state.conversation.cursor || session.state.connection === 'closed');
    return { client, session, now: () => session.state.conversation };
  }

  return {
    site,
    url,
    folder,
    daemon,
    runs,
    logged,
    close,
    request,
    rawSocket,
    join,
    run: (index: number) => until(() => runs[index]),
  };
}
