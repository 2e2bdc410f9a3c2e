import {
  emptyConversation,
  hasSeen,
  type Conversation,
  type Message,
  type NewMessage,
} from '../model/conversation.js';
import type { AgentEvent, EventOf } from '../model/events.js';
import { answerAsk, openAsk } from './asks.js';
import { prependPage, selectBranch } from './branches.js';
import { changed, defined, mapKeeping, put } from './objects.js';
import { addMessage, addOutput, endRun, startRun } from './runs.js';

function setFeedback(conversation: Conversation, event: EventOf<'feedback.updated'>): Conversation {
  const rate = (message: Message): Message =>
    message.id === event.messageId
      ? defined({ ...message, feedback: event.feedback ?? undefined })
      : message;
  const { messages, shelved, live } = conversation;
  return {
    ...conversation,
    messages: mapKeeping(messages, rate),
    shelved: mapKeeping(shelved, rate),
    live: live && rate(live),
  };
}

function apply(conversation: Conversation, event: AgentEvent): Conversation {
  switch (event.type) {
    case 'message.delta':
    case 'message.start':
    case 'message.update':
    case 'message.end':
    case 'part.end':
    case 'part.replace':
    case 'part.retract':
    case 'tool.start':
    case 'tool.input':
    case 'tool.ready':
    case 'tool.update':
    case 'tool.output':
    case 'tool.end':
    case 'usage':
    case 'source':
    case 'file':
    case 'plan':
    case 'notice':
    case 'custom':
      return addOutput(conversation, event);
    case 'run.started':
      return startRun(conversation, event);
    case 'run.ended':
      return endRun(conversation, event);
    case 'ask.opened':
      return openAsk(conversation, event);
    case 'ask.answered':
      return answerAsk(conversation, event);
    case 'message.added':
      return addMessage(conversation, event);
    case 'feedback.updated':
      return setFeedback(conversation, event);
    case 'queue.put':
      return { ...conversation, queue: put(conversation.queue, event.prompt) };
    case 'queue.removed':
      return {
        ...conversation,
        queue: conversation.queue.filter(({ id }) => id !== event.promptId),
      };
    case 'queue.paused':
      return { ...conversation, queuePaused: event.paused };
    case 'branch.selected':
      return selectBranch(conversation, event.messageId);
    case 'patch.updated':
      return { ...conversation, patches: put(conversation.patches, event.patch) };
    case 'patch.marked':
      return {
        ...conversation,
        patches: mapKeeping(conversation.patches, (patch) =>
          patch.id === event.patchId ? { ...patch, ...event.marks } : patch,
        ),
      };
    case 'session.updated':
      return { ...conversation, info: { ...conversation.info, ...defined(event.info) } };
    case 'history.page':
      return prependPage(conversation, event);
    case 'snapshot':
      return event.conversation;
    default:
      // Every known type is handled above. One from a newer host changes nothing.
      event satisfies never;
      return conversation;
  }
}

/** Applies one event. An event that has been seen returns the very same object. */
export function reduceConversation(conversation: Conversation, event: AgentEvent): Conversation {
  const { epoch, seq } = event;
  if (epoch === undefined || seq === undefined) return apply(conversation, event);
  const cursor = { epoch, seq };
  if (hasSeen(conversation.cursor, cursor)) return conversation;
  return changed(apply(conversation, event), { cursor });
}

/** A conversation that holds saved messages. It shows the branch of the last one. */
export function conversationOf(saved: readonly NewMessage[]): Conversation {
  const messages = saved.map((message, index) => ({
    ...message,
    parentId: message.parentId === undefined ? (saved[index - 1]?.id ?? null) : message.parentId,
  }));
  const last = messages.at(-1);
  return last
    ? selectBranch({ ...emptyConversation, shelved: messages }, last.id)
    : emptyConversation;
}
