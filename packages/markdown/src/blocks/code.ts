import { unescape } from '../inline/entities.js';
import { empty, isDiff, type Code } from './block.js';
import type { Line } from './line.js';

const fenceLine = /^(`{3,}(?=[^`]*$)|~{3,})[ \t]*(\S*)/;

export const code = (fence = '', language = '', indent = 4): Code => ({
  type: 'code',
  language,
  fence,
  indent,
  nested: 0,
  blanks: '',
  terminated: false,
  ...empty(),
});

export function openFence({ text, indent }: Line): Code | undefined {
  const [, fence, language = ''] = fenceLine.exec(text) ?? [];
  return fence ? code(fence, unescape(language), indent) : undefined;
}

/** In a diff, a fence that is indented further than the opening one is a line of context. */
const isAtFenceIndent = (block: Code, line: Line): boolean =>
  line.indent <= (isDiff(block) ? block.indent : 3);

export const mayCloseFence = (block: Code, line: Line): boolean =>
  isAtFenceIndent(block, line) &&
  /^(?:`*|~*)[ \t]*$/.test(line.text) &&
  line.text[0] === block.fence[0];

/** Follows the fences in a code block. Returns whether this line is the one that ends it. */
export function closesFence(block: Code, line: Line): boolean {
  if (!line.text.startsWith(block.fence) || !isAtFenceIndent(block, line)) return false;
  const [, fence, language] = fenceLine.exec(line.text) ?? [];
  if (!fence) return false;
  if (language) {
    // Writers wrap a markdown file in three backticks although it holds fences of its own.
    const holdsProse = /^(?:markdown|mdx?|te?xt|)$/i.test(block.language);
    if (holdsProse && line.text.startsWith(fence + language)) block.nested++;
    return false;
  }
  if (block.nested === 0) return true;
  block.nested--;
  return false;
}
