import { createRequire } from 'node:module';

const stringOrComment = /("[^"\n]*"|'[^'\n]*')|\/\*[^]*?\*\//g;
const stringOrSpace = /("[^"\n]*"|'[^'\n]*')|\s*([{};,])\s*|(:)\s+|\s+/g;

/** @param {string} css @returns {string} */
const compact = (css) =>
  css
    .replace(stringOrComment, (_, string) => string ?? '')
    .replace(stringOrSpace, (_, string, mark, colon) => string ?? mark ?? colon ?? ' ');

/**
 * Takes the comments and layout out of a module's `css` templates, which no minifier touches.
 * @param {string} code @returns {string}
 */
export function compactStyles(code) {
  if (!code.includes('css`')) return code;
  // Loaded late, since this file is imported before anything is installed.
  /** @type {typeof import('typescript')} */
  const ts = createRequire(import.meta.url)('typescript');
  const file = ts.createSourceFile('module.js', code, ts.ScriptTarget.Latest, true);
  /** @type {import('typescript').Node[]} */
  const pieces = [];
  (function collect(/** @type {import('typescript').Node} */ node) {
    if (ts.isTaggedTemplateExpression(node) && node.tag.getText() === 'css') {
      const { template } = node;
      if (!ts.isTemplateExpression(template)) pieces.push(template);
      else pieces.push(template.head, ...template.templateSpans.map(({ literal }) => literal));
    }
    ts.forEachChild(node, collect);
  })(file);

  let result = code;
  for (const piece of pieces.sort((a, b) => b.end - a.end)) {
    const start = piece.getStart() + 1;
    const end = piece.end - (code.endsWith('${', piece.end) ? 2 : 1);
    result = result.slice(0, start) + compact(code.slice(start, end)) + result.slice(end);
  }
  return result;
}
