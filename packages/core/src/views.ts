// The part of the core that elements need before they have a session. esbuild puts all that an
// entry reaches into the first chunk, so going through the index would add RxJS and the engine.
export type * from './index.js';
export { describeError } from './errors.js';
export { limits } from './model/limits.js';
export { appendedText } from './reduce/appended-text.js';
export { versionsOf } from './reduce/branches.js';
export { addUsage, hasContent } from './reduce/totals.js';
