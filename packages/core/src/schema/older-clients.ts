// A client of version 1 refuses an event, and so a whole snapshot, that holds a kind which it does
// not know. From version 2 on, clients keep what they do not know, and need none of this.
import type { ApprovalOption, Ask } from '../model/asks.js';
import type { Conversation, Message } from '../model/conversation.js';
import type { AgentEvent } from '../model/events.js';
import type { Patch } from '../model/patches.js';

/** What a client says that it `reads`. One that says nothing reads version 1. */
export const wireVersion = 2;

// These lists are version 1's own. They stay as they are when the model's lists grow.
const toolKinds = [
  'other',
  'read',
  'search',
  'edit',
  'execute',
  'fetch',
  'think',
  'agent',
] as const;
const finishReasons = ['other', 'stop', 'tool-calls', 'length', 'refusal'] as const;
const planStatuses = ['pending', 'in-progress', 'done'] as const;
const levels = ['info', 'warning', 'error'] as const;
const roles = ['system', 'user', 'assistant'] as const;
const patchStatuses = ['pending', 'applied', 'partly-applied', 'rejected', 'failed', 'undone'];
const eventTypes = new Set(
  `run.started run.ended message.start message.update message.end message.delta message.added
  part.end part.replace part.retract tool.start tool.input tool.ready tool.update tool.output
  tool.end usage source file plan notice custom ask.opened ask.answered queue.put queue.removed
  queue.paused branch.selected patch.updated session.updated history.page snapshot`.split(/\s+/),
);

/** The value if the list has it, and otherwise the first of the list. */
function oneOf<Value extends string>(list: readonly [Value, ...Value[]], value: string): Value {
  return list.find((known) => known === value) ?? list[0];
}

function olderOption(option: ApprovalOption): ApprovalOption {
  if (/^(allow|reject)-(once|always)$/.test(option.kind)) return option;
  // It may grant more than once, and must not look as if it granted less.
  const kind = option.kind.startsWith('allow') ? 'allow-always' : 'reject-always';
  return { ...option, kind, label: option.label ?? option.id };
}

/** An ask of another kind becomes one that can only be declined, so that the run is not stuck. */
function olderAsk(ask: Ask): Ask {
  if (ask.kind === 'tool') return ask;
  if (ask.kind === 'approval') return { ...ask, options: ask.options?.map(olderOption) };
  const { id, title } = ask as { id: string; title?: unknown };
  return {
    id,
    kind: 'approval',
    title: typeof title === 'string' ? title : undefined,
    detail: 'This page is too old to answer this request. Reload it, or decline.',
    options: [{ id: 'decline', kind: 'reject-once', label: 'Decline' }],
  };
}

const olderMessage = <Held extends Pick<Message, 'role'>>(message: Held): Held => ({
  ...message,
  role: oneOf(roles, message.role),
});

const isReadable = ({ status, writing = 'apply' }: Patch): boolean =>
  patchStatuses.includes(status) && ['apply', 'undo'].includes(writing);

function olderConversation(conversation: Conversation): Conversation {
  const { messages, shelved, asks, patches } = conversation;
  return {
    ...conversation,
    messages: messages.map(olderMessage),
    shelved: shelved.map(olderMessage),
    asks: asks.map(olderAsk),
    patches: patches.filter(isReadable),
  };
}

/** An event as a client of that version can read it, or undefined if it has no use for it. */
export function readableBy(version: number | undefined, event: AgentEvent): AgentEvent | undefined {
  if (version !== undefined && version >= 2) return event;
  switch (event.type) {
    case 'tool.start':
    case 'tool.update':
      return event.kind ? { ...event, kind: oneOf(toolKinds, event.kind) } : event;
    case 'message.end':
      return event.finishReason
        ? { ...event, finishReason: oneOf(finishReasons, event.finishReason) }
        : event;
    case 'notice':
      return event.level ? { ...event, level: oneOf(levels, event.level) } : event;
    case 'plan': {
      const entries = event.entries.map((entry) => ({
        ...entry,
        status: oneOf(planStatuses, entry.status),
      }));
      return { ...event, entries };
    }
    case 'ask.opened':
      return { ...event, ask: olderAsk(event.ask) };
    case 'message.added':
      return { ...event, message: olderMessage(event.message) };
    case 'patch.updated':
      return isReadable(event.patch) ? event : undefined;
    case 'history.page':
      return {
        ...event,
        messages: event.messages.map(olderMessage),
        shelved: event.shelved?.map(olderMessage),
      };
    case 'snapshot':
      return { ...event, conversation: olderConversation(event.conversation) };
    default:
      return eventTypes.has(event.type) ? event : undefined;
  }
}
