// The request that the AI SDK's `useChat` sends.
import type { Fields } from '../../json.js';
import { pageFieldsIfAny, type Turn } from '../../request/turn.js';
import { toUiMessages, uiMessageId } from './history.js';

/** All but the messages. */
export function aiSdkFields({ request, reply }: Turn): Fields {
  const { sessionId: id, trigger, replaces } = request;
  const subject = reply ?? replaces;
  return {
    id,
    trigger: trigger === 'regenerate' && !reply ? 'regenerate-message' : 'submit-message',
    messageId: subject && uiMessageId(subject),
  };
}

export const aiSdkBody = (turn: Turn): Fields => ({
  ...aiSdkFields(turn),
  ...pageFieldsIfAny(turn),
  messages: toUiMessages(turn.request.messages, turn.reply),
});
