// One picker: a native `select` that is as wide as its chosen option, not as its longest one.
import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import type { Choice, SessionSetting } from '#core';
import { icon, paths } from '../../controls/icons.js';

/** A setting, or the model, which has no id. */
export type Picker = Omit<SessionSetting, 'id'> & { readonly id?: string };

interface View {
  /** The host has yet to confirm the value. */
  readonly isPending: boolean;
  /** The name of an empty value that has none of its own. */
  readonly defaultLabel: string;
  onChoose(value: string): void;
}

export function renderSelect({ label, value, choices }: Picker, view: View): TemplateResult {
  const nameOf = (choice: Choice): string => choice.label || choice.value || view.defaultLabel;
  const listed = choices.find((choice) => choice.value === value);
  // A value that is not on the list, such as a model named by hand, must still show as chosen.
  const chosen: Choice = listed ?? { value };
  const all = listed ? choices : [chosen, ...choices];
  const optionsIn = (group: string | undefined): TemplateResult[] =>
    all
      .filter((choice) => choice.group === group)
      .map(
        (choice) =>
          html`<option
            value=${choice.value}
            title=${choice.description ?? nothing}
            .selected=${live(choice === chosen)}
          >
            ${nameOf(choice)}
          </option>`,
      );
  const groups = [...new Set(all.map(({ group }) => group))];
  return html`<span class="picker">
    <span class="width" aria-hidden="true" data-text=${nameOf(chosen)}></span>
    <select
      part="picker"
      aria-label=${label}
      aria-busy=${view.isPending}
      title=${[`${label}: ${nameOf(chosen)}`, chosen.description].filter(Boolean).join('\n')}
      @change=${({ target }: Event) => view.onChoose((target as HTMLSelectElement).value)}
    >
      ${groups.map((group) =>
        group ? html`<optgroup label=${group}>${optionsIn(group)}</optgroup>` : optionsIn(group),
      )}
    </select>
    ${icon(paths.chevron)}
  </span>`;
}
