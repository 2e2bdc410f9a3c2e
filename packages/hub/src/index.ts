export { openBrowserStore } from './browser-store.js';
export { type ResumableHost } from './client-host.js';
export { createHub, type Hub, type HubOptions } from './hub.js';
export { memoryStore } from './memory-store.js';
export { type EngineFactory } from './open-session.js';
export { SessionIndex } from './session-index.js';
export {
  foldForSearch,
  type LogPage,
  type SessionWrite,
  type Store,
  type StoreQuery,
} from './store.js';
