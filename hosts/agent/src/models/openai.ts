import { toChatMessages } from '#sources';
import { callApi, endpoint } from './call-api.js';
import type { Model, ModelOptions } from './model.js';

/** A client for Chat Completions: OpenAI, Ollama, llama.cpp, OpenRouter and their like. */
export function openaiModel(options: ModelOptions): Model {
  const { model, apiKey, baseUrl = 'https://api.openai.com/v1' } = options;
  let takesStreamOptions = true;

  return ({ system, messages, tools }, context) => {
    let asksForUsage = takesStreamOptions;
    const body = (): unknown => ({
      model,
      stream: true,
      stream_options: asksForUsage ? { include_usage: true } : undefined,
      messages: [
        ...(system ? [{ role: 'system', content: system }] : []),
        ...toChatMessages(messages),
      ],
      tools: tools.length
        ? tools.map(({ name, description, parameters }) => ({
            type: 'function',
            function: { name, description, parameters },
          }))
        : undefined,
      ...options.body,
    });
    function adapt(rejection: string): boolean {
      if (!asksForUsage || !rejection.includes('stream_options')) return false;
      asksForUsage = takesStreamOptions = false;
      return true;
    }
    const headers: Record<string, string> = apiKey ? { authorization: `Bearer ${apiKey}` } : {};
    const url = endpoint(baseUrl, 'chat/completions');
    return callApi({ url, format: 'openai-chat', apiKey, headers, body, adapt }, context);
  };
}
