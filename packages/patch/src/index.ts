export { isLeftOut, withChoice } from './choice.js';
export { createPatch } from './create-patch.js';
export type { FileChange, FilePatch, Hunk, PatchLine, ReadFile } from './model.js';
export { PatchParser, parsePatch } from './parser.js';
export { normalizePath } from './paths.js';
export { Refusal, type RefusalReason, type Refused } from './refusal.js';
export {
  checkWrites,
  memoryWorkspace,
  workspaceLimits,
  type FileTraits,
  type FileWrite,
  type Workspace,
} from './workspace.js';
export { planPatch, type MovedHunk, type Plan, type PlanOptions } from './plan-patch.js';
export { planUndo } from './plan-undo.js';
export type { PatchPart } from './sections.js';

export { withReview, type ReviewingEngine } from './review/review.js';
