const allowedTags = ['br', 'sub', 'sup', 'kbd', 'details', 'summary'];

/** An allowed inline tag. The groups are the slash of a closing tag, and the name. */
export const inlineTag = /^<(\/?)(br|sub|sup|kbd)(?:\s[^<>]*|\/)?>$/i;

/** Whether a text is the start of an allowed tag. */
export function isHalfTag(text: string): boolean {
  const [, name, rest] = /^<\/?([a-z]*)([ /][^<>]{0,40})?$/.exec(text.toLowerCase()) ?? [];
  if (name === undefined) return false;
  return allowedTags.some((tag) => (rest ? tag === name : tag.startsWith(name)));
}
