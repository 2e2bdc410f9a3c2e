import { anthropicModel } from './anthropic.js';
import type { Model, ModelOptions } from './model.js';
import { openaiModel } from './openai.js';

const providers = { anthropic: anthropicModel, openai: openaiModel };

export type ProviderName = keyof typeof providers;

export const providerNames = Object.keys(providers) as readonly ProviderName[];

/** Gives a provider's models by name, `options.model` by default. */
export function providerModels(
  options: ModelOptions & { readonly provider: ProviderName },
): (model?: string) => Model {
  // Clients are kept, because each learns what its model accepts.
  const clients = new Map<string, Model>();
  return (model = options.model) => {
    const client = clients.get(model) ?? providers[options.provider]({ ...options, model });
    clients.set(model, client);
    return client;
  };
}
