// The request for a hand-written backend: the last prompt, and each message's role and content.
import type { Message } from '#core';
import { textOf } from '../../history/steps.js';
import type { Fields } from '../../json.js';
import { pageFieldsIfAny, type Turn } from '../../request/turn.js';
import { toChatMessages } from '../openai-chat/history.js';

/** What a message says, as the `content` of Chat Completions: a string unless it has an image. */
export function contentOf(message: Message): unknown {
  return message.role === 'user' ? (toChatMessages([message])[0]?.content ?? '') : textOf(message);
}

/** The last prompt, under both of the names that backends give it. */
export function promptFields({ request }: Turn): Fields {
  const last = request.messages.findLast(({ role }) => role === 'user');
  const content = last && contentOf(last);
  const prompt = typeof content === 'string' ? content : last && textOf(last);
  return { prompt, message: prompt };
}

export const plainBody = (turn: Turn): Fields => ({
  ...promptFields(turn),
  ...pageFieldsIfAny(turn),
  messages: turn.request.messages
    .map((message) => ({ role: message.role, content: contentOf(message) }))
    .filter(({ content }) => content !== ''),
});
