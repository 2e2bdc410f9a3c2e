import type { Message, Patch, ToolPart } from '#core';

/** The session's patch that a panel shows: the one with its text, from the message or call around it. */
export function findReview(
  panel: Element,
  text: string,
  patches: readonly Patch[],
): Patch | undefined {
  if (patches.length === 0) return undefined;
  const messageId = around<{ message?: Message }>(panel, 'CHAT-MESSAGE')?.message?.id;
  if (messageId === undefined) return undefined;
  const callId = around<{ tool?: ToolPart }>(panel, 'TOOL-ROW')?.tool?.callId;
  const own = patches.filter((patch) => patch.messageId === messageId && patch.callId === callId);
  return (
    own.findLast((patch) => patch.text === text) ??
    own.findLast((patch) => comparable(patch.text) === comparable(text))
  );
}

/** A stored patch may differ from its panel in indentation and line ends, but not in its words. */
const comparable = (text: string): string => text.replace(/\s+/g, ' ').trim();

/** The nearest ancestor with this name, across shadow roots. */
function around<Shape>(start: Node, nodeName: string): Shape | null {
  let node: Node | null = start;
  while (node && node.nodeName !== nodeName) {
    node = node instanceof ShadowRoot ? node.host : node.parentNode;
  }
  return node as Shape | null;
}
