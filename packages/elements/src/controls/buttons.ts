import { html, type TemplateResult } from 'lit';
import { icon } from './icons.js';

/** A button that shows only an icon. When unavailable it keeps its place, and the focus. */
export function iconButton(
  path: string,
  label: string,
  onClick: (event: Event) => void,
  isAvailable = true,
): TemplateResult {
  return html`<button
    class="icon-button"
    part="action"
    aria-label=${label}
    title=${label}
    aria-disabled=${!isAvailable}
    @click=${(event: Event) => isAvailable && onClick(event)}
  >
    ${icon(path)}
  </button>`;
}

export function textButton(
  label: string,
  onClick: (event: Event) => void,
  isPrimary = false,
): TemplateResult {
  const classes = isPrimary ? 'button primary' : 'button';
  return html`<button class=${classes} part="button" @click=${onClick}>${label}</button>`;
}
