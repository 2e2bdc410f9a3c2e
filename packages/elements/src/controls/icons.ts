import { html, type TemplateResult } from 'lit';

/** Draws a decorative line icon from a path on a 16 × 16 grid. */
export function icon(path: string): TemplateResult {
  return html`<svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=${path} /></svg>`;
}

export const checkPath = 'M3.5 8.5l3 3 6-7';
export const chevronPath = 'M6 4l4 4-4 4';
export const copyPath = 'M5.75 5.75h7.5v7.5h-7.5zM10.25 3.5v-.75h-7.5v7.5h.75';
