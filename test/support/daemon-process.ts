import { WebSocket } from 'ws';
import { connectDaemon } from '#sources';
import { spawnDaemon } from './built-cli.js';

export { runCli } from './built-cli.js';

export const modelFlags = (baseUrl: string, provider = 'anthropic') => [
  '--provider',
  provider,
  '--model',
  'test-model',
  '--base-url',
  baseUrl,
];

const withClient = (daemon) => ({
  ...daemon,
  connect: (more = {}) => connectDaemon(daemon.address, { WebSocket, retryMs: 20, ...more }),
  again: (flags?: string[]) => daemon.again(flags).then(withClient),
});

/** The daemon of `spawnDaemon`, with a `connect` that gives a client of it. */
export const startDaemon = (flags: string[] = [], options = {}) =>
  spawnDaemon(flags, options).then(withClient);
