// The providers that have a name: the API and address of each, its usual key, and its list of models.
import * as v from 'valibot';
import type { Choice } from '#core';
import { anthropicApi, chatApi, responsesApi, type Api } from './apis.js';
import { createClient, endpoint } from './client.js';
import type { Model, ModelOptions } from './model.js';

/** What a host needs to know to offer a provider. */
export interface ProviderPreset {
  readonly label: string;
  readonly baseUrl: string;
  /** The environment variables that usually hold its key. */
  readonly keyVariables: readonly string[];
  /** It runs on the user's machine, and needs no key. */
  readonly isLocal?: boolean;
  /** A name that the provider itself keeps pointing at a current model. */
  readonly model?: string;
}

type Provider = ProviderPreset & { readonly api: Api };

const openai = { baseUrl: chatApi.baseUrl, keyVariables: ['OPENAI_API_KEY'] };

const providers = {
  anthropic: {
    label: 'Anthropic',
    api: anthropicApi,
    baseUrl: anthropicApi.baseUrl,
    keyVariables: ['ANTHROPIC_API_KEY'],
  },
  openai: { ...openai, label: 'OpenAI or compatible', api: chatApi },
  'openai-responses': { ...openai, label: 'OpenAI Responses', api: responsesApi },
  gemini: {
    label: 'Gemini',
    api: chatApi,
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta/openai',
    keyVariables: ['GEMINI_API_KEY', 'GOOGLE_API_KEY'],
    model: 'gemini-flash-latest',
  },
  openrouter: {
    label: 'OpenRouter',
    api: chatApi,
    baseUrl: 'https://openrouter.ai/api/v1',
    keyVariables: ['OPENROUTER_API_KEY'],
    model: 'openrouter/auto',
  },
  ollama: {
    label: 'Ollama',
    api: chatApi,
    baseUrl: 'http://127.0.0.1:11434/v1',
    keyVariables: ['OLLAMA_API_KEY'],
    isLocal: true,
  },
} satisfies Record<string, Provider>;

export type ProviderName = keyof typeof providers;

export const providerNames = Object.keys(providers) as readonly ProviderName[];

export const providerPresets: Readonly<Record<ProviderName, ProviderPreset>> = providers;

type ProviderOptions = ModelOptions & { readonly provider: ProviderName };

const maybe = <Value>(
  schema: v.GenericSchema<Value>,
): v.GenericSchema<unknown, Value | undefined> => v.fallback(v.optional(schema), undefined);
const size = maybe(v.pipe(v.number(), v.minValue(1000)));
const listedModel = v.object({
  id: v.string(),
  display_name: maybe(v.string()),
  lifecycle: maybe(v.string()),
  supported_parameters: maybe(v.array(v.string())),
  // Anthropic, OpenRouter, Groq, Mistral and vLLM each have their own name for the window.
  max_input_tokens: size,
  context_length: size,
  context_window: size,
  max_context_length: size,
  max_model_len: size,
});
const listPage = v.object({
  data: v.nullable(v.array(listedModel)),
  has_more: maybe(v.boolean()),
  last_id: maybe(v.string()),
});

const mostModels = 1000;
const listTimeoutMs = 10_000;
/** OpenAI and Gemini list every model that they have, and say nothing of what each is for. */
const cannotChat =
  /embed|whisper|dall-e|moderation|transcribe|realtime|\btts\b|imagen|\b(veo|sora)\b|gpt-image|^(babbage|davinci)/i;

interface Listed {
  readonly choice: Choice;
  readonly contextTokens: number | undefined;
}

async function fetchList({
  provider,
  apiKey,
  baseUrl,
  fetch: send = fetch,
}: ProviderOptions): Promise<Listed[]> {
  const { api, baseUrl: usual } = providers[provider];
  const url = new URL(endpoint(baseUrl ?? usual, 'models'));
  const init = { headers: api.headers(apiKey), signal: AbortSignal.timeout(listTimeoutMs) };
  const models: v.InferOutput<typeof listedModel>[] = [];
  while (models.length < mostModels) {
    const response = await send(url.href, init);
    // A server with no such list is not asked again.
    if (response.status === 404) break;
    if (!response.ok) throw new Error(`${url.host} answered ${response.status} for its models.`);
    const { data, has_more, last_id } = v.parse(listPage, await response.json());
    models.push(...(data ?? []));
    if (!has_more || !last_id || last_id === url.searchParams.get('after_id')) break;
    url.searchParams.set('after_id', last_id);
  }
  return models
    .slice(0, mostModels)
    .filter(({ id, lifecycle }) => !cannotChat.test(id) && lifecycle !== 'retired')
    .filter(({ supported_parameters: taken }) => taken?.includes('tools') ?? true)
    .map((model) => ({
      // Gemini lists a model under a longer name than the one that people give it.
      choice: {
        value: model.id.replace(/^models\/(?=gem)/, ''),
        ...(model.display_name && { label: model.display_name }),
      },
      contextTokens:
        model.max_input_tokens ??
        model.context_length ??
        model.context_window ??
        model.max_context_length ??
        model.max_model_len,
    }));
}

/** Gives a provider's models by name, `options.model` by default. */
export interface ProviderModels {
  (model?: string): Model;
  /**
   * The choices for a picker: `options.model` as '', and then the provider's others. It asks the
   * provider once, unless that fails, and so also learns each model's context window.
   */
  list(): Promise<readonly Choice[]>;
}

export function providerModels(options: ProviderOptions): ProviderModels {
  const { api, baseUrl } = providers[options.provider];
  // Clients are kept, because each learns what its model accepts.
  const clients = new Map<string, Model>();
  let listed: readonly Listed[] = [];
  let listing: Promise<readonly Choice[]> | undefined;

  function modelNamed(model = options.model): Model {
    const prices = model === options.model ? options.prices : undefined;
    const client =
      clients.get(model) ??
      createClient(api, { ...options, baseUrl: options.baseUrl ?? baseUrl, model, prices });
    clients.set(model, client);
    const window = listed.find(({ choice }) => choice.value === model)?.contextTokens;
    return Object.assign(client, { contextTokens: options.contextTokens ?? window });
  }

  function list(): Promise<readonly Choice[]> {
    listing ??= fetchList(options).then(
      (models) => {
        listed = models;
        const others = models
          .map(({ choice }) => choice)
          .filter(({ value }) => value !== options.model);
        return [{ value: '', label: options.model }, ...others];
      },
      (error: unknown) => {
        listing = undefined;
        throw error;
      },
    );
    return listing;
  }

  return Object.assign(modelNamed, { list });
}
