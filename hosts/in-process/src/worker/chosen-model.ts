// The model that the user has chosen. The choice is stored, and its key only if the user asks.
import { openDB, type DBSchema } from 'idb';
import { CommandError, type Choice, type Message } from '#core';
import { demoModel, providerModels, type Model, type ProviderModels } from '#agent';
import type { About, ModelChoice } from '../service.js';

const version = 1;

/** `hasKey` stays true when the key itself is left out. */
type Chosen = (ModelChoice & { readonly hasKey: boolean }) | 'demo';

interface Tables extends DBSchema {
  settings: { key: 'model'; value: Chosen };
}

const cures = {
  key: 'enter a valid key under Model',
  model: 'choose another in the model picker or under Model',
  address: 'check the address under Model, and that the server is running and allows this page',
  timeout: 'try again, or choose a faster model',
  context: 'start a new session',
};

/** Reads the stored choice, after replacing it if one is given. */
async function stored(chosen?: Chosen): Promise<Chosen | undefined> {
  const database = await openDB<Tables>('liveturn-settings', version, {
    upgrade: (opened) => void opened.createObjectStore('settings'),
  }).catch((cause: DOMException) => {
    const why = cause.name === 'VersionError' ? 'a newer liveturn stored it.' : cause.message;
    throw new Error(`The choice of model cannot be opened: ${why}`, { cause });
  });
  try {
    if (chosen) await database.put('settings', chosen, 'model');
    return await database.get('settings', 'model');
  } finally {
    database.close();
  }
}

export class ChosenModel {
  /** Every key that the user has given, since a file may still hold an earlier one. */
  readonly secrets: string[] = [];
  /** Undefined until the user has chosen, and the demo answers meanwhile. */
  #chosen: Chosen | undefined;
  #models: ProviderModels | undefined;

  static async load(): Promise<ChosenModel> {
    const model = new ChosenModel();
    model.#use(await stored());
    return model;
  }

  get about(): Omit<About, 'agents'> {
    if (!this.#provider) return { label: 'Scripted demo' };
    const { apiKey, hasKey, ...choice } = this.#provider;
    const key = apiKey ? 'held' : hasKey ? 'gone' : undefined;
    return { label: key === 'gone' ? `${choice.model} (no key)` : choice.model, choice, key };
  }

  /** Undefined is the demo. With no key, the one in use is kept if it would go to the same place. */
  async choose(choice: ModelChoice | undefined): Promise<void> {
    const last = this.#provider;
    const isSamePlace = last?.provider === choice?.provider && last?.baseUrl === choice?.baseUrl;
    const apiKey = choice?.apiKey ?? (isSamePlace ? last?.apiKey : undefined);
    const chosen: Chosen = choice ? { ...choice, apiKey, hasKey: !!apiKey } : 'demo';
    await stored(chosen === 'demo' || chosen.storesKey ? chosen : { ...chosen, apiKey: undefined });
    this.#use(chosen);
  }

  named(name: string | undefined): Model {
    if (this.#models) return this.#models(name);
    if (!name || name === 'demo') return demoModel();
    throw new CommandError(
      'unsupported',
      `To use ${name}, choose a provider under Model. Or type /model default.`,
    );
  }

  async list(): Promise<readonly Choice[]> {
    this.#requireKey();
    return this.#models?.list() ?? [];
  }

  /** Throws if these messages cannot be answered as the user would expect. */
  requireReadyFor(messages: readonly Message[]): void {
    this.#requireKey();
    // A chat may be older than the stored choice.
    const model = messages.findLast((message) => message.model)?.model;
    if (!this.#chosen && model && model !== 'scripted demo')
      throw new Error(`This chat was with ${model}. Choose its provider under Model, and retry.`);
  }

  get #provider(): Exclude<Chosen, 'demo'> | undefined {
    return this.#chosen === 'demo' ? undefined : this.#chosen;
  }

  #requireKey(): void {
    if (this.about.key === 'gone')
      throw new Error(
        `The key for ${this.#provider?.model} is gone. Enter it under Model, and retry.`,
      );
  }

  #use(chosen: Chosen | undefined): void {
    this.#chosen = chosen;
    const provider = this.#provider;
    this.#models = provider && providerModels({ ...provider, cures });
    if (provider?.apiKey) this.secrets.push(provider.apiKey);
  }
}
