import { toAnthropicMessages } from '#sources';
import { callApi, endpoint } from './call-api.js';
import type { Model, ModelOptions } from './model.js';

/** Models differ in how thinking is asked for, and only a rejection tells which way one takes. */
const thinkingForms = [
  { type: 'adaptive', display: 'summarized' },
  { type: 'enabled', budget_tokens: 4096 },
  undefined,
];
const usualMaxTokens = 32_000;
const smallestMaxTokens = 4000;

/** A client for Anthropic's Messages API. */
export function anthropicModel(options: ModelOptions): Model {
  const { model, apiKey, baseUrl = 'https://api.anthropic.com/v1' } = options;
  const accepted = { thinkingForm: 0, maxTokens: usualMaxTokens };

  return ({ system, messages, tools }, context) => {
    let { thinkingForm, maxTokens } = accepted;
    const body = (): unknown => ({
      model,
      stream: true,
      max_tokens: maxTokens,
      thinking: thinkingForms[thinkingForm],
      system: system || undefined,
      messages: toAnthropicMessages(messages),
      tools: tools.length
        ? tools.map(({ name, description, parameters }) => ({
            name,
            description,
            input_schema: parameters,
          }))
        : undefined,
      ...options.body,
    });
    function adapt(rejection: string): boolean {
      const isAboutThinking = /thinking|adaptive|budget_tokens/i.test(rejection);
      if (isAboutThinking && thinkingForms[thinkingForm]) thinkingForm++;
      else if (/max_tokens: /.test(rejection) && maxTokens > smallestMaxTokens) maxTokens /= 2;
      else return false;
      // A complaint about one message says nothing about what the model takes in general.
      if (!/messages\.\d/.test(rejection)) Object.assign(accepted, { thinkingForm, maxTokens });
      return true;
    }
    const headers = {
      'anthropic-version': '2023-06-01',
      // Without this, the API refuses requests from a page or its worker.
      'anthropic-dangerous-direct-browser-access': 'true',
      ...(apiKey && { 'x-api-key': apiKey }),
    };
    const url = endpoint(baseUrl, 'messages');
    return callApi({ url, format: 'anthropic', apiKey, headers, body, adapt }, context);
  };
}
