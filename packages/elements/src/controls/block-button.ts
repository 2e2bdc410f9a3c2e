/** The small icon buttons of a block of code, a table or a diagram. */
import { css, html, type TemplateResult } from 'lit';
import { token } from '../theme/tokens.js';
import { icon } from './icons.js';

/** `onClick` is called on the element that draws the button. */
export function blockButton(path: string, label: string, onClick: () => void): TemplateResult {
  // prettier-ignore
  return html`<button class="block-button" aria-label=${label} title=${label} @click=${onClick}>${icon(path)}</button>`;
}

/** An arrow into a tray. It is kept out of `paths`, which every chat loads. */
export const savePath = 'M8 2.75v7.5M5 7.5l3 3 3-3M2.75 11v2.25h10.5V11';

export const blockButtonStyles = css`
  .block-button {
    display: flex;
    padding: 5px;
    border-radius: ${token.radiusSmall};
  }

  /* Unclipped, an icon is painted with what is around it, and adds no work to each frame. */
  .block-button .icon {
    overflow: visible;
  }

  button:hover {
    color: ${token.text};
  }
`;
