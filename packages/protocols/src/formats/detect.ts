// How each protocol is told from one of its events. The tests stand apart from the decoders, so that
// a page can hold all of them and load only the decoder that answers.
import { isAgentEvent } from '#core';
import { isObject, object, type Fields } from '../json.js';
import { isAgenta, isBlock, messagesIn } from './json/shapes.js';

/** Whether this event can only be the protocol's own. */
type Test = (data: Fields, event?: string) => boolean;

const hasType = ({ type }: Fields, pattern: RegExp): boolean => pattern.test(String(type));

/** pi and tinyagent also have a `message_start`. */
const isPiMessage = ({ role = 'assistant', timestamp }: Fields): boolean =>
  role !== 'assistant' || timestamp !== undefined;

const aiSdkTypes =
  /^(start-step|(text|reasoning)-(start|delta)|tool-(input|output|approval)-.+|data-.+|source-(url|document)|message-metadata|abort)$/;

export const isGemini = ({ candidates, promptFeedback, usageMetadata }: Fields): boolean =>
  Array.isArray(candidates) || isObject(promptFeedback) || isObject(usageMetadata);

/** In the order in which they are tried. */
const tests = {
  anthropic: (data) =>
    (data.type === 'message_start' && !isPiMessage(object(data.message))) ||
    (data.type === 'message' && data.stop_reason !== undefined) ||
    hasType(data, /^content_block_(start|delta)$/),
  'openai-chat': ({ choices }) => Array.isArray(choices),
  'openai-responses': (data) => data.object === 'response' || hasType(data, /^response\./),
  gemini: isGemini,
  ollama: ({ done, model, message, response }) =>
    typeof done === 'boolean' && model !== undefined && (message ?? response) !== undefined,
  arbiter: (data, event) =>
    event === 'request_received' ||
    ((event === 'stream_start' || event === 'text') && data.stream_id !== undefined),
  'ai-sdk': (data) =>
    hasType(data, aiSdkTypes) ||
    // Hand-written backends also send `{"type": "start"}`, so that alone proves nothing.
    (data.type === 'start' && (data.messageId ?? data.messageMetadata) !== undefined) ||
    (data.type === 'error' && data.errorText !== undefined),
  'ai-sdk-4': ({ partCode }) => partCode !== undefined,
  'ag-ui': (data) =>
    hasType(data, /^(RUN|STEP|STATE|MESSAGES|TEXT_MESSAGE|TOOL_CALL|REASONING|THINKING)_[A-Z_]+$/),
  acp: (data) =>
    data.jsonrpc === '2.0' || typeof object(data.update ?? data).sessionUpdate === 'string',
  pi: (data) => hasType(data, /^(agent_start|turn_start|message_update|tool_execution_\w+)$/),
  'claude-code': ({ type, subtype, event, message, session_id }) =>
    (type === 'stream_event' && event !== undefined) ||
    (type === 'assistant' && object(message).role === 'assistant') ||
    (type === 'system' && (subtype === 'init' || session_id !== undefined)) ||
    (type === 'result' && subtype !== undefined),
  codex: (data) =>
    hasType(data, /^(thread\.started|turn\.(started|failed)|item\.(started|updated|completed))$/),
  liveturn: (data) =>
    (data.liveturn === 1 && Array.isArray(data.entries)) ||
    (hasType(data, /\./) && isAgentEvent(data)),
  json: (data) =>
    isAgenta(data) ||
    isBlock(data) ||
    (data.type !== 'message_start' && messagesIn(data) !== undefined),
  // It is the fallback, and claims nothing.
  text: () => false,
} satisfies Record<string, Test>;

export type FormatName = keyof typeof tests;

const names = Object.keys(tests) as FormatName[];

/** The protocol that this event belongs to, if it shows that. */
export const detect = (data: Fields, event?: string): FormatName | undefined =>
  names.find((name) => tests[name](data, event));

/** Takes a name in any letter case. Throws if there is no such format. */
export function formatNamed(given: string): FormatName {
  const name = names.find((known) => known === given.toLowerCase());
  if (name) return name;
  throw new TypeError(`There is no format "${given}". The formats are ${names.join(', ')}.`);
}
