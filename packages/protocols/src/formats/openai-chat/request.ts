// A streamed Chat Completions request.
import type { Fields } from '../../json.js';
import type { Turn } from '../../request/turn.js';
import { toChatMessages } from './history.js';

export const chatBody = ({ request, reply, tools }: Turn): Fields => ({
  model: request.info.model,
  messages: toChatMessages(reply ? [...request.messages, reply] : request.messages),
  tools: tools.length > 0 ? tools.map((tool) => ({ type: 'function', function: tool })) : undefined,
  stream: true,
  stream_options: { include_usage: true },
});
