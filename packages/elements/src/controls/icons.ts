import { html, type TemplateResult } from 'lit';

/** Draws a decorative line icon from a path on a 16 × 16 grid. */
export function icon(path: string): TemplateResult {
  return html`<svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=${path} /></svg>`;
}

const ring = 'M8 2.25a5.75 5.75 0 100 11.5 5.75 5.75 0 000-11.5z';

/** The kit's line icons, for `icon`. */
export const paths = {
  alert: `${ring}M8 5v3.5M8 10.9v.1`,
  arc: 'M8 2.75A5.25 5.25 0 112.75 8',
  arrowDown: 'M8 3v10M4 9l4 4 4-4',
  arrowUp: 'M8 13V3M4 7l4-4 4 4',
  back: 'M10 4L6 8l4 4',
  banned: `${ring}M4 4l8 8`,
  check: 'M3.5 8.5l3 3 6-7',
  chevron: 'M6 4l4 4-4 4',
  clip: 'M13 7.5l-4.9 4.9a3.1 3.1 0 01-4.4-4.4l5-5a2.1 2.1 0 013 3l-5 5a1 1 0 01-1.5-1.5L9.7 5',
  compact: 'M2.5 8h11M6 3l2 2 2-2M6 13l2-2 2 2',
  copy: 'M5.75 5.75h7.5v7.5h-7.5zM10.25 3.5v-.75h-7.5v7.5h.75',
  cross: 'M4.5 4.5l7 7M11.5 4.5l-7 7',
  dots: 'M3.5 8h.1M8 8h.1M12.5 8h.1',
  file: 'M9 2.25H3.75v11.5h8.5V5.5zM8.75 2.5v3.25H12',
  half: `${ring}M8 6.75a1.25 1.25 0 100 2.5 1.25 1.25 0 000-2.5z`,
  halted: `${ring}M5.75 8h4.5`,
  info: `${ring}M8 7.5V11M8 5v.1`,
  lamp: 'M6.5 13.75h3M6 11.25c0-2-2-2.5-2-5a4 4 0 018 0c0 2.5-2 3-2 5z',
  loop: 'M3 7.5V7a2.5 2.5 0 012.5-2.5H13l-2-2M13 8.5V9a2.5 2.5 0 01-2.5 2.5H3l2 2',
  oneColumn: 'M2.75 3.25h10.5v9.5H2.75zM2.75 8h10.5',
  pause: 'M5.75 3.75v8.5M10.25 3.75v8.5',
  pencil: 'M2.75 13.25l.6-3L10.75 2.9l2.4 2.4-7.4 7.35zM9.25 4.5l2.25 2.25',
  play: 'M5 3.25v9.5L12.5 8z',
  retry: 'M13 8.5a5 5 0 11-1.3-4L13 6M13.25 2.75V6.25h-3.5',
  ring,
  search: 'M7 2.75a4.25 4.25 0 100 8.5 4.25 4.25 0 000-8.5zM10.25 10.25l3 3',
  shield: 'M8 2l5 1.75V8c0 3-2 4.9-5 6-3-1.1-5-3-5-6V3.75zM8 5.5v2.75M8 10.5v.1',
  square: 'M4.5 4.5h7v7h-7z',
  twoColumns: 'M2.75 3.25h10.5v9.5H2.75zM8 3.25v9.5',
  warning: 'M8 2.5l6 10.75H2zM8 6.75V9.25M8 11.2v.1',
} as const;
