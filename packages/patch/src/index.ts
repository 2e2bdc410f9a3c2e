export { createPatch } from './create-patch.js';
export type { FileChange, FilePatch, Hunk, PatchLine, ReadFile } from './model.js';
export { PatchParser, parsePatch } from './parser.js';
