export {
  Connection,
  isRepeatable,
  type Acknowledgement,
  type ConnectionState,
} from './connection/connection.js';
export {
  connectDaemon,
  daemonHost,
  type DaemonClient,
  type DaemonClientOptions,
} from './daemon/client.js';
export type { ClientFrame, ServerFrame } from './daemon/frames.js';
export { mcpSandboxPage } from './mcp-sandbox.js';
export { portHost } from './port/port-host.js';
export { serveHost } from './port/serve-host.js';
export { socketHost } from './socket-host/socket-host.js';
export { type SocketHostOptions } from './socket-host/options.js';
export { httpRunner } from './http/http-runner.js';
export { type HttpRunnerOptions } from './http/options.js';
export { record, replay, type Recording, type ReplayOptions } from './replay.js';
