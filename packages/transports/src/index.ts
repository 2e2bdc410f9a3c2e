export {
  connectDaemon,
  daemonHost,
  type DaemonClient,
  type DaemonClientOptions,
} from './daemon/client.js';
export type { ClientFrame, ServerFrame } from './daemon/frames.js';

export { portHost } from './hosts/port-host.js';
export { serveHost } from './hosts/serve-host.js';
export { socketHost } from './hosts/socket-host.js';
export { type SocketHostOptions } from './hosts/socket-options.js';
export { httpRunner } from './http/http-runner.js';
export { type HttpRunnerOptions } from './http/options.js';
export { record, replay, type Recording, type ReplayOptions } from './replay.js';
