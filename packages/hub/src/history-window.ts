// What a client is sent of a long history. Every client gets the last messages. One that can page
// through a reply also gets no more than an allowance of parts and bytes, and only the latest steps.
import {
  CommandError,
  latestSteps,
  omittedFrom,
  reachesOmittedSteps,
  type AgentEvent,
  type Allowance,
  type Conversation,
  type EventOf,
  type Message,
  type StampedEvent,
} from '#core';

/** The most messages that a snapshot or a page of history holds. */
const windowSize = 100;
/** A prompt and its reply are sent whatever their size. */
const leastMessages = 2;

const newAllowance = (): Allowance => ({ parts: 2000, length: 1_000_000 });

/** Whether a client that reads this version of the wire can ask for a reply's earlier steps. */
const pagesSteps = (reads = 1): boolean => reads >= 2;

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

/** With no allowance, a message goes whole. */
function shortened(message: Message, allowance: Allowance | undefined, isLive = false): Message {
  if (!allowance) return message;
  const parts = latestSteps(message.parts, { messageId: message.id, path: [], isLive }, allowance);
  return parts === message.parts ? message : { ...message, parts };
}

function windowBefore(
  conversation: Conversation,
  end: number,
  allowance: Allowance | undefined,
): Pick<Conversation, 'messages' | 'shelved' | 'hasOlder'> {
  const messages: Message[] = [];
  for (const message of conversation.messages.slice(Math.max(0, end - windowSize), end).reverse()) {
    const isSpent = allowance && (allowance.parts <= 0 || allowance.length <= 0);
    if (isSpent && messages.length >= leastMessages) break;
    messages.unshift(shortened(message, allowance));
  }
  const isAll = messages.length === conversation.messages.length;
  const shelved = isAll ? conversation.shelved : branchesLeaving(messages, conversation);
  return {
    messages,
    shelved: shelved.map((message) => shortened(message, allowance)),
    hasOlder: messages.length < end,
  };
}

export function pageBefore(
  conversation: Conversation,
  messageId: string,
  reads: number | undefined,
): EventOf<'history.page'> {
  const end = conversation.messages.findIndex(({ id }) => id === messageId);
  const allowance = pagesSteps(reads) ? newAllowance() : undefined;
  return { type: 'history.page', ...windowBefore(conversation, Math.max(0, end), allowance) };
}

/** The page of a reply's steps, or of a sub-agent's, that ends where the path leads. */
export function stepsBefore(
  { messages, shelved, live }: Conversation,
  messageId: string,
  path: readonly string[],
): EventOf<'history.page'> {
  const message = [live, ...messages, ...shelved].find((other) => other?.id === messageId);
  const calls = path.slice(0, -1);
  let parts = message?.parts ?? [];
  for (const id of calls) {
    const call = parts.find((part) => part.id === id);
    parts = (call?.type === 'tool' && call.parts) || [];
  }
  const end = parts.findIndex(({ id }) => id === path.at(-1));
  if (!message || end < 0)
    throw new CommandError('not-found', 'Those steps are no longer in the session.');
  const place = { messageId, path: calls, isLive: message === live };
  const page = latestSteps(parts.slice(0, end), place, newAllowance());
  const hasOlder = omittedFrom(page) !== undefined;
  return { type: 'history.page', path, messages: [{ ...message, parts: page }], hasOlder };
}

/** The message under which an event starts another branch, if it does. */
function forkOf(event: AgentEvent): string | null | undefined {
  if (event.type === 'run.started') return event.parentId;
  return event.type === 'message.added' ? event.message.parentId : undefined;
}

/** Whether a client needs more than the last `windowSize` messages to apply this event. */
function reachesOlderMessages(event: AgentEvent, { messages, shelved }: Conversation): boolean {
  if (messages.length + shelved.length <= windowSize) return false;
  if (event.type === 'branch.selected') return true;
  const target = forkOf(event);
  if (target === undefined) return false;
  // The branch that was shown is on the shelf by now. If it was short, every client held its fork.
  const fork = shelved.findIndex(({ parentId }) => parentId === target);
  return shelved.length - fork > windowSize / 2;
}

/**
 * Makes one session's snapshots, and knows from them which events a client may be unable to apply.
 * Such a client is sent another snapshot in the event's place.
 */
export class HistoryWindow {
  /** The allowance has left messages out of some snapshot. */
  #hasLeftOutMessages = false;
  /** The live reply as of the last event, if some snapshot has left steps out of it. */
  #shortenedReply: Message | null = null;
  /** The `seq` of the last event that needed something which may have been left out. */
  #lastReach = -1;

  /** The state for a client that is joining: the end of a long history stands for all of it. */
  snapshotOf(whole: Conversation, reads: number | undefined): EventOf<'snapshot'> {
    const allowance = pagesSteps(reads) ? newAllowance() : undefined;
    const live = whole.live && shortened(whole.live, allowance, true);
    const window = windowBefore(whole, whole.messages.length, allowance);
    if (live !== whole.live) this.#shortenedReply = whole.live;
    this.#hasLeftOutMessages ||= window.hasOlder && window.messages.length < windowSize;
    return { type: 'snapshot', conversation: { ...whole, ...window, live }, ...whole.cursor };
  }

  /** Hears of each event as it is applied, with the live reply that it leaves. */
  note(event: StampedEvent, live: Message | null = null): void {
    const before = this.#shortenedReply;
    const branches = event.type === 'branch.selected' || forkOf(event) !== undefined;
    const reaches =
      event.type === 'snapshot' ||
      (branches && this.#hasLeftOutMessages) ||
      (before && reachesOmittedSteps(before, event));
    if (reaches) this.#lastReach = event.seq;
    this.#shortenedReply = before && live?.id === before.id ? live : null;
  }

  /** Whether a client that has yet to get this event needs a snapshot instead. */
  isOutrun(event: AgentEvent, conversation: Conversation, reads: number | undefined): boolean {
    const mayLackSome = pagesSteps(reads) && (event.seq ?? Infinity) <= this.#lastReach;
    return mayLackSome || reachesOlderMessages(event, conversation);
  }
}
