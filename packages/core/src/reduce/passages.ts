/** Which text parts read as one markdown document. What draws text and what searches it both ask here. */
import type { Part, TextPart } from '../model/parts.js';

/**
 * Whether a text part carries on from the one before it. Some protocols cut a paragraph into
 * parts at each citation, and others give each paragraph a part with nothing to divide them.
 */
export function continuesText(before: TextPart, after: TextPart): boolean {
  return !(/[.!?:`]$/.test(before.text.slice(-1)) && /^[\p{Lu}#]/u.test(after.text));
}

// Searching a long text that is still growing would flatten the string on every frame.
export const isBlankText = ({ text }: TextPart): boolean => text.length < 64 && text.trim() === '';

const endsParagraph = (before: TextPart, after: TextPart): boolean =>
  before.text.endsWith('\n\n') || after.text.startsWith('\n\n');

/** Groups text parts into passages. Any part between two ends a passage, but for a source. */
export function passagesOf(parts: readonly Part[]): TextPart[][] {
  const passages: TextPart[][] = [];
  let last: TextPart | undefined;
  let isCited = false;
  for (const part of parts) {
    if (part.type === 'source') {
      isCited = true;
    } else if (part.type !== 'text') {
      if (part.type !== 'thinking' || !isBlankText(part)) last = undefined;
      // Ending at a paragraph keeps the marks of its sources beside it.
    } else if (last && continuesText(last, part) && !(isCited && endsParagraph(last, part))) {
      passages.at(-1)?.push((last = part));
    } else if (!isBlankText(part)) {
      passages.push([(last = part)]);
      isCited = false;
    }
  }
  return passages;
}
