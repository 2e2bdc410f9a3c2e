import { html, type TemplateResult } from 'lit';

const paths = {
  close: 'M4 4l8 8M12 4l-8 8',
  menu: 'M2.5 4h11M2.5 8h11M2.5 12h11',
  split: 'M2.25 3.25h11.5v9.5H2.25zM8 3.25v9.5',
};

export type IconName = keyof typeof paths;

export const icon = (name: IconName): TemplateResult =>
  html`<svg class="icon ${name}-icon" viewBox="0 0 16 16" aria-hidden="true">
    <path d=${paths[name]} />
  </svg>`;

export const iconButton = (name: IconName, label: string, onClick: () => void): TemplateResult =>
  html`<button
    class="icon-button ${name}-button"
    aria-label=${label}
    title=${label}
    @click=${onClick}
  >
    ${icon(name)}
  </button>`;

export function options<Value extends string>(
  values: readonly Value[],
  chosen: Value | undefined,
): TemplateResult[] {
  return values.map(
    (value) => html`<option value=${value} .selected=${value === chosen}>${value}</option>`,
  );
}

export const valueOf = <Value extends string>({ target }: Event): Value =>
  (target as HTMLInputElement).value as Value;
