// How the common protocols are told from one of their events. The tests stand apart from the decoders,
// so that a page can hold them and load only the decoder that answers. The rest are in `detect-more.ts`.
import { isAgentEvent } from '#core';
import { isObject, object, type Fields } from '../json.js';
import { isAgenta, isBlock, messagesIn } from './json/shapes.js';

/** Whether this event can only be the protocol's own. */
type Test = (data: Fields) => boolean;

export const hasType = ({ type }: Fields, pattern: RegExp): boolean => pattern.test(String(type));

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
  // ADK's events have Gemini's fields, and an author.
  gemini: (data) => isGemini(data) && data.author === undefined,
  ollama: ({ done, model, message, response }) =>
    typeof done === 'boolean' && model !== undefined && (message ?? response) !== undefined,
  'ai-sdk': (data) =>
    hasType(data, aiSdkTypes) ||
    // Hand-written backends also send `{"type": "start"}`, so that alone proves nothing.
    (data.type === 'start' && (data.messageId ?? data.messageMetadata) !== undefined) ||
    (data.type === 'error' && data.errorText !== undefined),
  'ai-sdk-4': ({ partCode }) => partCode !== undefined,
  'ag-ui': (data) =>
    hasType(data, /^(RUN|STEP|STATE|MESSAGES|TEXT_MESSAGE|TOOL_CALL|REASONING|THINKING)_[A-Z_]+$/),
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

export type CommonName = keyof typeof tests;

/** The protocols of `detect-more.ts`. A page holds only their names, to refuse a wrong one at once. */
const moreNames = [
  'langgraph',
  'langchain',
  'openai-agents',
  'a2a',
  'arbiter',
  'acp',
  'pi',
  'claude-code',
  'codex',
  'adk',
  'bedrock',
  'cohere',
  'dify',
  'flowise',
] as const;

export type MoreName = (typeof moreNames)[number];
export type FormatName = CommonName | MoreName;

const commonNames = Object.keys(tests) as CommonName[];

/** The common protocol that this event belongs to, if it shows that. */
export const detectCommon = (value: unknown): CommonName | undefined =>
  isObject(value) ? commonNames.find((name) => tests[name](value)) : undefined;

/** Whether a finding stands without the other tests. `json` takes anything that holds a message. */
export const isSettled = (name: CommonName | undefined): name is CommonName =>
  name !== undefined && name !== 'json';

/** Takes a name in any letter case. Throws if there is no such format. */
export function formatNamed(given: string): FormatName {
  const names = [...commonNames, ...moreNames];
  const name = names.find((known) => known === given.toLowerCase());
  if (name) return name;
  throw new TypeError(`There is no format "${given}". The formats are ${names.join(', ')}.`);
}
