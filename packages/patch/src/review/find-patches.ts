/** Finds the patches in an answer with the parser that draws it, so that the two cannot disagree. */
import { isContainer, isDiff, MarkdownStream, type Block } from '#markdown';
import { parsePatch } from '../parser.js';

/**
 * The text of each diff that names a file. A fence that was never closed is left out, because half
 * of a patch looks like a whole one.
 */
export function findPatches(markdown: string): string[] {
  const stream = new MarkdownStream();
  stream.write(markdown);
  return diffsIn(stream.read(true)).filter((diff) => parsePatch(diff).some(({ path }) => path));
}

function diffsIn(block: Block): string[] {
  if (isContainer(block)) return block.items.flatMap(diffsIn);
  return block.type === 'code' && isDiff(block) && block.terminated ? [block.items.join('')] : [];
}
