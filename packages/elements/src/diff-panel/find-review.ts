import type { Message, Patch } from '../../../core/src/index.js';

/** The session's patch that a panel shows: the one with its text, in the message around it. */
export function findReview(
  panel: Element,
  text: string,
  patches: readonly Patch[],
): Patch | undefined {
  const messageId = patches.length > 0 ? messageAround(panel)?.id : undefined;
  if (messageId === undefined) return undefined;
  const own = patches.filter((patch) => patch.messageId === messageId);
  return (
    own.findLast((patch) => patch.text === text) ??
    own.findLast((patch) => comparable(patch.text) === comparable(text))
  );
}

/** Markdown's containers may change a fence's indentation and line ends, but not its words. */
const comparable = (text: string): string => text.replace(/\s+/g, ' ').trim();

function messageAround(start: Node): Message | undefined {
  let node: Node | null = start;
  while (node && node.nodeName !== 'CHAT-MESSAGE') {
    node = node instanceof ShadowRoot ? node.host : node.parentNode;
  }
  return (node as { message?: Message } | null)?.message;
}
