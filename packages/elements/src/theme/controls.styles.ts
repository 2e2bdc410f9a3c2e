import { css } from 'lit';
import { token } from './tokens.js';

/** Buttons, fields and short messages, so that they look the same in every element. */
export const controlStyles = css`
  .button,
  .icon-button {
    display: inline-flex;
    flex: none;
    align-items: center;
    justify-content: center;
    gap: 6px;
    min-block-size: 28px;
    border: 1px solid transparent;
    border-radius: ${token.radiusSmall};
    font-size: ${token.fontSizeSmall};
  }

  .button {
    max-inline-size: 100%;
    padding: 2px 10px;
    border-color: ${token.border};
    background: ${token.background};
    color: ${token.text};
    font-weight: 500;
    overflow-wrap: anywhere;
  }

  .icon-button {
    inline-size: 28px;
    color: ${token.textFaint};
  }

  .button:hover,
  .icon-button:hover {
    background: ${token.raised};
    color: ${token.text};
  }

  .button.primary {
    border-color: transparent;
    background: ${token.accent};
    color: ${token.onAccent};
  }

  .button.primary:hover {
    background: color-mix(in srgb, ${token.accent} 85%, ${token.text});
  }

  .link-button {
    min-block-size: 24px;
    border-radius: 4px;
    color: ${token.textFaint};
    font-size: ${token.fontSizeSmall};
  }

  .link-button:hover {
    color: ${token.text};
    text-decoration: underline;
  }

  button[aria-disabled='true'] {
    opacity: 0.45;
    cursor: default;
  }

  textarea {
    display: block;
    inline-size: 100%;
    margin: 0;
    padding: 0;
    border: 0;
    background: none;
    color: inherit;
    font: inherit;
    resize: none;
    unicode-bidi: plaintext;
  }

  textarea::placeholder {
    color: ${token.textFaint};
    opacity: 1;
  }

  /* The frame around a field shows its focus. */
  .field textarea:focus-visible {
    outline: none;
  }

  .field {
    border: 1px solid color-mix(in srgb, ${token.borderStrong} 55%, transparent);
    border-radius: ${token.radius};
    background: ${token.background};
  }

  .field:has(textarea:focus) {
    border-color: ${token.accent};
    outline: 3px solid color-mix(in srgb, ${token.accent} 14%, transparent);
  }

  .ellipsis {
    min-inline-size: 0;
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }

  .refusal {
    margin: 0;
    color: ${token.danger};
    font-size: ${token.fontSizeSmall};
    overflow-wrap: anywhere;
  }

  :host(:dir(rtl)) .mirrored .icon {
    scale: -1 1;
  }

  @media (pointer: coarse) {
    .button,
    .icon-button {
      min-inline-size: 40px;
      min-block-size: 40px;
    }

    /* Below 16 px, iOS zooms in on a focused field. */
    textarea {
      font-size: max(16px, 1em);
    }
  }

  @media (forced-colors: active) {
    button[aria-disabled='true'] {
      color: GrayText;
    }
  }
`;
