import type { Part, TextPart } from '#core';

/**
 * Whether a text part carries on from the one before it. Some protocols cut a paragraph into
 * parts at each citation, and others give each paragraph a part with nothing to divide them.
 */
export function continues(before: TextPart, after: TextPart): boolean {
  return !(/[.!?:`]$/.test(before.text.slice(-1)) && /^[\p{Lu}#]/u.test(after.text));
}

/** What was said, as it was written. */
export function proseOf({ parts }: { readonly parts: readonly Part[] }): string {
  let prose = '';
  let before: TextPart | undefined;
  for (const part of parts) {
    if (part.type === 'text' && part.text) {
      prose += !prose || (before && continues(before, part)) ? part.text : `\n\n${part.text}`;
      before = part;
    } else if (!['text', 'source', 'custom'].includes(part.type)) {
      before = undefined;
    }
  }
  return prose;
}
