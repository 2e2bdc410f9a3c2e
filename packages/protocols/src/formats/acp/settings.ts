// What an ACP agent lets the user choose. The protocol has three ways to say it: configuration
// options, which the Codex adapter prefers, and the older lists of modes and of models, which are
// all that Gemini CLI sends. Where an agent sends both, the option stands for the list.
import type { Choice, SessionInfo, SessionSetting } from '#core';
import { compact, object, objects, string, type Fields } from '../../json.js';

export type AcpOffer = Pick<SessionInfo, 'model' | 'models' | 'settings'>;

/** A value for a setting, or for the model if there is no `settingId`. */
export interface AcpChoice {
  readonly settingId?: string;
  readonly value: string;
}

/** The request that makes a choice. Its `params` lack only the `sessionId`. */
export interface AcpChoiceRequest {
  readonly method: string;
  readonly params: Fields;
}

/** One thing to choose, whichever way it came. */
interface Entry {
  readonly role: unknown;
  readonly setting: Omit<SessionSetting, 'value'>;
  value: string;
  request(value: string): AcpChoiceRequest;
}

function choicesIn(list: unknown, valueKey: string, group?: string): Choice[] {
  return objects(list).flatMap((item) => {
    const { name, description, options, [valueKey]: value } = item;
    if (options) return choicesIn(options, valueKey, string(name));
    if (typeof value !== 'string') return [];
    return compact({ value, label: string(name), description: string(description), group });
  });
}

function optionEntry({ id, name, description, category, currentValue, options }: Fields): Entry[] {
  if (typeof currentValue !== 'string') return [];
  const role = category ?? id;
  const setting = compact({
    id: String(id),
    label: string(name) ?? String(id),
    description: string(description),
    prominent: role === 'mode' || undefined,
    choices: choicesIn(options, 'value'),
  });
  const request = (value: string): AcpChoiceRequest => ({
    method: 'session/set_config_option',
    params: { configId: id, value },
  });
  return [{ role, setting, value: currentValue, request }];
}

const modeEntry = ({ availableModes, currentModeId }: Fields): Entry => ({
  role: 'mode',
  setting: { id: 'mode', label: 'Mode', prominent: true, choices: choicesIn(availableModes, 'id') },
  value: string(currentModeId) ?? '',
  request: (modeId) => ({ method: 'session/set_mode', params: { modeId } }),
});

const modelEntry = ({ availableModels, currentModelId }: Fields): Entry => ({
  role: 'model',
  setting: { id: 'model', label: 'Model', choices: choicesIn(availableModels, 'modelId') },
  value: string(currentModelId) ?? '',
  request: (modelId) => ({ method: 'session/set_model', params: { modelId } }),
});

/** The models, modes and options of one session, as they stand. */
export class AcpSettings {
  #options: Entry[] = [];
  #modes: Entry | undefined;
  #models: Entry | undefined;

  get offer(): AcpOffer {
    const model = this.#entryFor('model');
    const settings = this.#entries
      .filter((entry) => entry !== model && entry.setting.choices.length > 0)
      .map(({ setting, value }) => ({ ...setting, value }));
    return compact({ model: model?.value, models: model?.setting.choices ?? [], settings });
  }

  /** Takes a response or an update. Returns whether it said anything about what can be chosen. */
  read({ configOptions, modes, models }: Fields): boolean {
    if (configOptions) this.#options = objects(configOptions).flatMap(optionEntry);
    if (modes) this.#modes = modeEntry(object(modes));
    if (models) this.#models = modelEntry(object(models));
    return !!(configOptions ?? modes ?? models);
  }

  /** The agent has changed its mode. Returns false if it has not offered that one. */
  enterMode(modeId: unknown): boolean {
    const mode = this.#entryFor('mode');
    const chosen = mode?.setting.choices.find(({ value }) => value === modeId);
    if (mode && chosen) mode.value = chosen.value;
    return !!chosen;
  }

  /** Undefined if the agent has no such thing to choose. */
  requestFor(choice: AcpChoice): AcpChoiceRequest | undefined {
    return this.#entryOf(choice)?.request(choice.value);
  }

  /** The agent has taken a choice. The older requests are answered with nothing but their success. */
  accept(choice: AcpChoice): void {
    const entry = this.#entryOf(choice);
    if (entry) entry.value = choice.value;
  }

  get #entries(): Entry[] {
    const options = this.#options;
    const lists = [this.#models ?? [], this.#modes ?? []].flat();
    const hasOption = (list: Entry): boolean =>
      options.some(({ role, setting }) => role === list.role || setting.id === list.setting.id);
    return [...lists.filter((list) => !hasOption(list)), ...options];
  }

  #entryFor(role: string): Entry | undefined {
    return this.#entries.find((entry) => entry.role === role);
  }

  #entryOf({ settingId }: AcpChoice): Entry | undefined {
    return settingId === undefined
      ? this.#entryFor('model')
      : this.#entries.find(({ setting }) => setting.id === settingId);
  }
}
