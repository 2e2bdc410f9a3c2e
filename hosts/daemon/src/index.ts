export type { Logger } from './log.js';
export { proxyFetch } from './proxy-fetch.js';
export { openRedisStore, type SharedStore } from './redis/shared-hub.js';
export { attachDaemon, type Daemon, type DaemonOptions } from './server/attach.js';
export type { Limits } from './server/limits.js';
export { openSqliteStore } from './store/sqlite-store.js';
export { openDiskWorkspace } from './workspace/index.js';
