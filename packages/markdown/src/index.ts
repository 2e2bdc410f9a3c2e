export { loadedGrammar, loadGrammar, registerLanguage } from './highlight/grammars.js';
export type { Grammar, Span, SpanKind } from './highlight/spans.js';
