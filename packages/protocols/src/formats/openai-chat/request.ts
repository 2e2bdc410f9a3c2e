// A streamed Chat Completions request.
import type { Message, RunRequest } from '#core';
import type { Fields } from '../../json.js';
import { contextAsText, type Turn } from '../../request/turn.js';
import { toChatMessages } from './history.js';

/** This protocol has no field for the page's context, so it opens the last prompt. */
function withContext({ messages, context = [] }: RunRequest): readonly Message[] {
  if (context.length === 0) return messages;
  const prompt = messages.findLast(({ role }) => role === 'user');
  const part = { type: 'text', id: 'context', text: contextAsText(context) } as const;
  return messages.map((message) =>
    message === prompt ? { ...message, parts: [part, ...message.parts] } : message,
  );
}

export const chatBody = ({ request, reply, tools }: Turn): Fields => ({
  model: request.info.model,
  messages: toChatMessages([...withContext(request), ...(reply ? [reply] : [])]),
  tools: tools.length > 0 ? tools.map((tool) => ({ type: 'function', function: tool })) : undefined,
  stream: true,
  stream_options: { include_usage: true },
});
