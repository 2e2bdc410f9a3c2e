export type { AgentSummary, Backend, MemoryEdit } from './backend.js';
export { mountWorkbench } from './mount.js';
export { askUser } from './views/dialog.js';
