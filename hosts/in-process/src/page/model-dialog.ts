import { html, nothing } from 'lit';
import { providerPresets } from '#agent';
import { askUser } from '#workbench';
import type { About, ModelChoice } from '../service.js';

/** Gives the user's choice: a provider, or 'demo'. Undefined means that they cancelled. */
export async function askForModel({
  choice: last,
  key,
}: About): Promise<ModelChoice | 'demo' | undefined> {
  const chosen = last?.provider ?? 'demo';
  const labels = Object.entries(providerPresets).map(([name, { label }]) => [name, label]);
  const names = [['demo', 'Scripted demo'], ...labels];
  const onProvider = ({ target }: Event): void => {
    const { form, value } = target as HTMLSelectElement;
    form?.querySelector('fieldset')?.toggleAttribute('disabled', value === 'demo');
  };
  const body = html`${key === 'gone' ? html`<p>The key for <bdi>${last?.model}</bdi> was not stored. Enter it to go on.</p>` : nothing}
    <label>
      Provider
      <select name="provider" @change=${onProvider}>
        ${names.map(([value, name]) => html`<option value=${value} ?selected=${value === chosen}>${name}</option>`)}
      </select>
    </label>
    <fieldset ?disabled=${chosen === 'demo'}>
      <label
        >Model name <input name="model" required .value=${last?.model ?? ''} autocomplete="off"
      /></label>
      <label>
        Address, if not the provider's own
        <input
          name="baseUrl"
          type="url"
          placeholder="http://127.0.0.1:11434/v1"
          .value=${last?.baseUrl ?? ''}
        />
      </label>
      <label
        >API key
        <input
          name="apiKey"
          type="password"
          autocomplete="off"
          ?autofocus=${key === 'gone'}
          placeholder=${key === 'held' ? 'Unchanged, for the same address' : nothing}
      /></label>
      <label class="check"
        ><input name="storesKey" type="checkbox" ?checked=${!!last?.storesKey} /> Store the key in
        this browser, unencrypted</label
      >
      <p>
        The key goes only to that address. Unless it is stored, it is forgotten when the last tab
        closes or reloads.
      </p>
    </fieldset>`;
  const fields = await askUser({ title: 'Model', body, confirm: 'Use' });
  if (!fields || fields.provider === 'demo') return fields && 'demo';
  const [model = '', baseUrl, apiKey] = [fields.model, fields.baseUrl, fields.apiKey].map(
    (text) => text?.trim() || undefined,
  );
  return {
    provider: fields.provider as ModelChoice['provider'],
    model,
    baseUrl,
    apiKey,
    storesKey: !!fields.storesKey,
  };
}
