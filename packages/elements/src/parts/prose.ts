import { continuesText, type Part, type TextPart } from '#core';

/** What was said, as it was written. */
export function proseOf({ parts }: { readonly parts: readonly Part[] }): string {
  let prose = '';
  let before: TextPart | undefined;
  for (const part of parts) {
    if (part.type === 'text' && part.text) {
      prose += !prose || (before && continuesText(before, part)) ? part.text : `\n\n${part.text}`;
      before = part;
    } else if (!['text', 'source', 'custom'].includes(part.type)) {
      before = undefined;
    }
  }
  return prose;
}
