import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import os from 'node:os';
import path from 'node:path';

export async function serveOnLoopback(listener?: RequestListener, host = '127.0.0.1') {
  const server = createServer(listener);
  await once(server.listen(0, host), 'listening');
  const { port } = server.address() as AddressInfo;
  const close = () => void server.close().closeAllConnections();
  return { server, port, url: `http://${host}:${port}`, close };
}

let scratch: string | undefined;

/** An empty folder that is removed when the process ends. */
export function temporaryFolder() {
  if (!scratch) {
    const folder = (scratch = mkdtempSync(path.join(os.tmpdir(), 'liveturn-test-')));
    process.on('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  }
  return mkdtempSync(path.join(scratch, 'folder-'));
}
