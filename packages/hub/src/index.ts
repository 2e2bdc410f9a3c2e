export { openBrowserStore } from './browser-store.js';
export { type OpenOptions, type ResumableHost } from './client-host.js';
export { withFiles, type FileOptions } from './file-host.js';
export { createHub, type Hub, type HubOptions } from './hub.js';
export { memoryStore } from './memory-store.js';
export { type EngineFactory } from './open-session.js';
export { SessionIndex } from './session-index.js';
export { mayBeWaiting } from './summary.js';
export { restore as withStoredValues } from './stored-values.js';
export {
  foldForSearch,
  type LogPage,
  type SessionWrite,
  type Store,
  type StoredFile,
  type StoreQuery,
} from './store.js';
