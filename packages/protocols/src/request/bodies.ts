// The request bodies that `httpRunner` can send. Each is written in its protocol's folder.
import { agUiBody, agUiFields } from '../formats/ag-ui/request.js';
import { toUiMessage } from '../formats/ai-sdk/history.js';
import { aiSdkBody, aiSdkFields } from '../formats/ai-sdk/request.js';
import { chatBody } from '../formats/openai-chat/request.js';
import { contentOf, plainBody, promptFields } from '../formats/text/request.js';
import type { Fields } from '../json.js';
import type { Turn } from './turn.js';

/** The other four at once. Each kind of backend finds its own fields, and ignores the rest. */
const autoBody = (turn: Turn): Fields => ({
  ...aiSdkFields(turn),
  ...agUiFields(turn),
  ...promptFields(turn),
  model: turn.request.info.model,
  stream: true,
  messages: [...turn.request.messages, ...(turn.reply ? [turn.reply] : [])].flatMap((message) => {
    const uiMessage = toUiMessage(message);
    return uiMessage ? { ...uiMessage, content: contentOf(message) } : [];
  }),
});

/** The request bodies, by the kind of backend that expects each. */
export const bodies = {
  'ai-sdk': aiSdkBody,
  'ag-ui': agUiBody,
  openai: chatBody,
  plain: plainBody,
  auto: autoBody,
};

export type Backend = keyof typeof bodies;

/** Loads what writes the answers to LangGraph's interrupts, which are added to any of the bodies. */
export const loadResumeFields = async (): Promise<(turn: Turn) => Fields | undefined> =>
  (await import('../formats/langgraph/interrupts.js')).resumeFields;
