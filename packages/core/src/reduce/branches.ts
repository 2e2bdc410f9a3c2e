import type { Conversation, Message, NewMessage } from '../model/conversation.js';
import type { EventOf } from '../model/events.js';
import { defined, mapKeeping } from './objects.js';
import { prependSteps } from './steps.js';

export function findMessage(conversation: Conversation, id: string): Message | undefined {
  const matches = (message: Message): boolean => message.id === id;
  if (conversation.live?.id === id) return conversation.live;
  return conversation.messages.findLast(matches) ?? conversation.shelved.find(matches);
}

const byVersion = (a: Message, b: Message): number => (a.version ?? 0) - (b.version ?? 0);

/** A message and its edits or regenerations, oldest first. */
export function versionsOf(
  { shelved }: Pick<Conversation, 'shelved'>,
  message: Message,
): readonly Message[] {
  const others = shelved.filter(
    ({ id, parentId }) => parentId === message.parentId && id !== message.id,
  );
  return [...others, message].sort(byVersion);
}

function showOnly(conversation: Conversation, messages: readonly Message[]): Conversation {
  const shown = new Set(messages);
  const all = [...conversation.shelved, ...conversation.messages];
  return { ...conversation, messages, shelved: all.filter((message) => !shown.has(message)) };
}

/** The messages from the oldest one held down to `id`. */
function pathTo({ messages, shelved }: Conversation, id: string | null): Message[] {
  const unvisited = new Map([...shelved, ...messages].map((message) => [message.id, message]));
  const path: Message[] = [];
  for (let next = id; next !== null;) {
    const message = unvisited.get(next);
    if (!message) break;
    // Deleting makes a cycle in hand-written history end, instead of hanging the page.
    unvisited.delete(next);
    path.push(message);
    next = message.parentId;
  }
  return path.reverse();
}

/**
 * Makes room for a message under its parent, shelving what followed that parent before.
 * The caller puts the returned message into `messages` or `live`.
 */
export function placeMessage(
  conversation: Conversation,
  message: NewMessage,
): [Conversation, Message] {
  const lastId = conversation.messages.at(-1)?.id ?? null;
  const parentId = message.parentId === undefined ? lastId : message.parentId;
  const cleared =
    parentId === lastId ? conversation : showOnly(conversation, pathTo(conversation, parentId));
  const siblings = cleared.shelved.filter((other) => other.parentId === parentId).length;
  return [cleared, defined({ ...message, parentId, version: siblings || undefined })];
}

/** Shows the branch through a message, following the newest version of each one after it. */
export function selectBranch(conversation: Conversation, messageId: string): Conversation {
  if (conversation.run || !conversation.shelved.some(({ id }) => id === messageId)) {
    return conversation;
  }
  const newestChild = new Map(
    [...conversation.shelved].sort(byVersion).map((message) => [message.parentId, message]),
  );
  const path = new Set(pathTo(conversation, messageId));
  for (let child = newestChild.get(messageId); child; child = newestChild.get(child.id)) {
    if (path.has(child)) break;
    path.add(child);
  }
  return showOnly(conversation, [...path]);
}

/** The end of the branch through a message, by way of the versions that were last shown below it. */
export function lastShownBelow({ shelved }: Conversation, messageId: string): string {
  // What leaves the view goes to the end of the shelf, so each parent's last child there was its latest.
  const lastChild = new Map(shelved.map(({ parentId, id }) => [parentId, id]));
  let end = messageId;
  for (let child = lastChild.get(end); child !== undefined; child = lastChild.get(end)) {
    lastChild.delete(end);
    end = child;
  }
  return end;
}

export function prependPage(
  conversation: Conversation,
  page: EventOf<'history.page'>,
): Conversation {
  const { path } = page;
  const [steps] = page.messages;
  if (path && steps) {
    const { messages, live } = conversation;
    const extend = (message: Message): Message =>
      message.id === steps.id
        ? { ...message, parts: prependSteps(message.parts, path, steps.parts) }
        : message;
    return { ...conversation, messages: mapKeeping(messages, extend), live: live && extend(live) };
  }
  const first = conversation.messages[0];
  // A page that does not join on is a repeat, or was asked for on another branch.
  if (first && first.parentId !== page.messages.at(-1)?.id) return conversation;
  const held = new Set(conversation.shelved.map(({ id }) => id));
  return {
    ...conversation,
    messages: [...page.messages, ...conversation.messages],
    shelved: [...(page.shelved ?? []).filter(({ id }) => !held.has(id)), ...conversation.shelved],
    hasOlder: page.hasOlder,
  };
}
