import type { AgentEvent, Conversation, EventOf, Message } from '#core';

/** How many messages a snapshot or a page of history holds. */
export const windowSize = 100;

/** The other versions of these messages, and all that followed them. */
function branchesLeaving(messages: readonly Message[], { shelved }: Conversation): Message[] {
  const children = new Map<string | null, Message[]>();
  for (const message of shelved) {
    const siblings = children.get(message.parentId);
    if (siblings) siblings.push(message);
    else children.set(message.parentId, [message]);
  }
  const parents = new Set(messages.flatMap(({ id, parentId }) => [parentId, id]));
  // A set that grows while it is walked visits what was added, so this reaches all descendants.
  for (const parent of parents) for (const { id } of children.get(parent) ?? []) parents.add(id);
  return shelved.filter(({ parentId }) => parents.has(parentId));
}

/** The state for a client that is joining: the end of a long history stands for all of it. */
export function snapshotOf(conversation: Conversation): EventOf<'snapshot'> {
  const { cursor } = conversation;
  if (conversation.messages.length <= windowSize)
    return { type: 'snapshot', conversation, ...cursor };
  const messages = conversation.messages.slice(-windowSize);
  const shelved = branchesLeaving(messages, conversation);
  const windowed = { ...conversation, messages, shelved, hasOlder: true };
  return { type: 'snapshot', conversation: windowed, ...cursor };
}

export function pageBefore(conversation: Conversation, messageId: string): EventOf<'history.page'> {
  const end = Math.max(
    0,
    conversation.messages.findIndex(({ id }) => id === messageId),
  );
  const start = Math.max(0, end - windowSize);
  const messages = conversation.messages.slice(start, end);
  const shelved = branchesLeaving(messages, conversation);
  return { type: 'history.page', messages, shelved, hasOlder: start > 0 };
}

/** Whether a client needs messages from outside its window to apply this event. */
export function reachesBeyondWindow(
  event: AgentEvent,
  { messages, shelved }: Conversation,
): boolean {
  if (messages.length + shelved.length <= windowSize) return false;
  let target: string | null | undefined;
  if (event.type === 'branch.selected') return true;
  if (event.type === 'run.started') target = event.parentId;
  if (event.type === 'message.added') target = event.message.parentId;
  if (target === undefined) return false;
  // The branch that was shown is on the shelf by now. If it was short, every client held its fork.
  const fork = shelved.findIndex(({ parentId }) => parentId === target);
  return shelved.length - fork > windowSize / 2;
}
