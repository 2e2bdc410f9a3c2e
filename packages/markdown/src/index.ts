export { isContainer } from './blocks/block.js';
export { FenceTracker } from './blocks/fence-tracker.js';
export { isDiff } from './blocks/fences.js';
export type { Block, Code, Container, List, Prose, Table } from './blocks/block.js';
export { splitRow } from './blocks/table-row.js';
export type { Definitions } from './definitions.js';
export { CodeStream } from './highlight/code-stream.js';
export { loadedGrammar, loadGrammar, registerLanguage } from './highlight/grammars.js';
export type { Grammar, Span, SpanKind } from './highlight/spans.js';
export type { Formula, Inline, Link, Picture } from './inline/inline.js';
export { parseInline } from './inline/parse-inline.js';
export { withoutDefinitions } from './inline/repair.js';
export { MarkdownStream } from './markdown-stream.js';
export {
  appendGrouped,
  createElement,
  removeGrouped,
  setAttribute,
  updateText,
} from './dom/nodes.js';

export { ContainerView } from './dom/container-view.js';
export { Drawing } from './dom/drawing.js';
export { registerFenceRenderer, type Fence, type FenceRenderer } from './dom/fence-renderers.js';
export type { FenceTarget, FenceWanted } from './dom/fence-view.js';
export { allowImagesFrom } from './dom/image-origins.js';
