export {
  connectDaemon,
  daemonHost,
  type DaemonClient,
  type DaemonClientOptions,
} from './client.js';
export type { ClientFrame, ServerFrame } from './frames.js';
