export { createPatch } from './create-patch.js';
export type { FileChange, FilePatch, Hunk, PatchLine, ReadFile } from './model.js';
export { PatchParser, parsePatch } from './parser.js';
export { normalizePath } from './paths.js';
export { Refusal, type RefusalReason } from './refusal.js';
export {
  checkWrites,
  memoryWorkspace,
  workspaceLimits,
  type FileTraits,
  type FileWrite,
  type Workspace,
} from './workspace.js';
