// MCP servers for tests, as entries of an `mcpServers` file, and a daemon that has them.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { root } from '../../scripts/lib/project.mjs';
import { startDaemon } from './daemon-process.js';
import { temporaryFolder } from './loopback.js';
import { until } from './until.js';

const node = (script: string, args: string[]) => ({
  command: process.execPath,
  args: [path.join(root, script), ...args],
});

export const officialServer = (name: string, ...args: string[]) =>
  node(`node_modules/@modelcontextprotocol/server-${name}/dist/index.js`, args);

/** The server that misbehaves on request. Its app declares the given policy. */
export const testServer = (csp = {}) =>
  node('hosts/daemon/src/mcp/testing/server.mjs', [JSON.stringify(csp)]);

/** The file as an editor on Windows saves it. */
export function mcpFile(mcpServers: object) {
  const file = path.join(temporaryFolder(), 'mcp.json');
  writeFileSync(file, `\uFEFF${JSON.stringify({ mcpServers }, null, 2).replaceAll('\n', '\r\n')}`);
  return file;
}

/** The real daemon, once each of these servers has started or failed. */
export async function startWithMcp(servers: object, flags: string[], env = {}) {
  const daemon = await startDaemon([...flags, '--mcp', mcpFile(servers)], { env });
  const settled = () => daemon.output.stderr.match(/"mcp\.(ready|failed)"/g)?.length;
  await until(() => settled() === Object.keys(servers).length, 'the servers', 120_000);
  return daemon;
}
