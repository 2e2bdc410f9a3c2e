export {
  daemonBackend,
  type AgentSummary,
  type Backend,
  type McpApps,
  type MemoryEdit,
} from './backend.js';
export type { CommandContext, WorkbenchCommand } from './commands/command.js';
export { builtInCommands } from './commands/index.js';
export { mountWorkbench, type WorkbenchOptions } from './mount.js';
export type { Note, Pane } from './state/pane.js';
export type { Workbench } from './state/workbench.js';
export { askUser } from './views/dialog.js';
