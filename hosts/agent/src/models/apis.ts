// The three APIs that the agent speaks: where each is, and what a request to it holds.
import { toAnthropicMessages, toChatMessages, toResponsesInput } from '#sources';
import type { ModelRequest } from './model.js';
import type { ApiName, Body } from './quirks.js';

export interface Api {
  readonly name: ApiName;
  readonly baseUrl: string;
  readonly path: string;
  headers(apiKey: string | undefined): Record<string, string>;
  body(request: ModelRequest, reasoningField: string | undefined): Body;
}

/** The APIs refuse an empty list of tools. */
const unlessEmpty = <Item>(list: Item[]): Item[] | undefined =>
  list.length > 0 ? list : undefined;

export const anthropicApi: Api = {
  name: 'anthropic',
  baseUrl: 'https://api.anthropic.com/v1',
  path: 'messages',
  headers: (apiKey) => ({
    'anthropic-version': '2023-06-01',
    // Without this, the API refuses requests from a page or its worker.
    'anthropic-dangerous-direct-browser-access': 'true',
    ...(apiKey && { 'x-api-key': apiKey }),
  }),
  body: ({ system, messages, tools }) => ({
    max_tokens: 32_000,
    thinking: { type: 'adaptive', display: 'summarized' },
    // This caches the whole request, which the next one begins with.
    cache_control: { type: 'ephemeral' },
    system: system || undefined,
    messages: toAnthropicMessages(messages),
    tools: unlessEmpty(
      tools.map(({ name, description, parameters }) => ({
        name,
        description,
        input_schema: parameters,
      })),
    ),
  }),
};

export const chatApi: Api = {
  name: 'openai-chat',
  baseUrl: 'https://api.openai.com/v1',
  path: 'chat/completions',
  headers: (apiKey) => ({ ...(apiKey && { authorization: `Bearer ${apiKey}` }) }),
  body: ({ system, messages, tools }, reasoningField) => ({
    stream_options: { include_usage: true },
    messages: [
      ...(system ? [{ role: 'system', content: system }] : []),
      ...toChatMessages(messages, { reasoningField }),
    ],
    tools: unlessEmpty(tools.map((tool) => ({ type: 'function', function: tool }))),
  }),
};

export const responsesApi: Api = {
  ...chatApi,
  name: 'openai-responses',
  path: 'responses',
  body: ({ system, messages, tools }) => ({
    store: false,
    include: ['reasoning.encrypted_content'],
    reasoning: { summary: 'auto' },
    instructions: system || undefined,
    input: toResponsesInput(messages),
    // The default, strict, would make every optional parameter a required one.
    tools: unlessEmpty(tools.map((tool) => ({ type: 'function', ...tool, strict: false }))),
  }),
};
