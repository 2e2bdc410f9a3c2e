import { css } from 'lit';
import { token } from '../../theme/tokens.js';

export const sessionSettingsStyles = css`
  :host {
    min-inline-size: 0;
    font-size: ${token.fontSizeSmall};
  }

  .row {
    display: flex;
    align-items: center;
    gap: 2px;
  }

  .picker {
    position: relative;
    display: flex;
    align-items: center;
    min-inline-size: 3.5rem;
    max-inline-size: 16rem;
    block-size: 28px;
    color: ${token.textMuted};
  }

  /* A model's name is the longest, and gives way first. */
  .row > .picker:first-child {
    flex-shrink: 10000;
  }

  .width,
  select {
    padding-block: 0;
    padding-inline: 8px 22px;
    overflow: hidden;
    border: 1px solid transparent;
    white-space: nowrap;
  }

  .width {
    visibility: hidden;
  }

  .width::before {
    content: attr(data-text);
    margin-inline-end: 2px;
  }

  select {
    position: absolute;
    inset: 0;
    inline-size: 100%;
    border-radius: ${token.radiusSmall};
    background: ${token.background};
    color: inherit;
    font: inherit;
    text-overflow: ellipsis;
    cursor: pointer;
    appearance: none;
  }

  select:hover {
    background: ${token.raised};
    color: ${token.text};
  }

  select:focus-visible {
    outline-offset: -1px;
  }

  select[aria-busy='true'] {
    color: ${token.textFaint};
    font-style: italic;
    cursor: progress;
  }

  .picker > .icon {
    position: absolute;
    inset-inline-end: 6px;
    inline-size: 12px;
    block-size: 12px;
    rotate: 90deg;
    pointer-events: none;
  }

  .refusal {
    padding: 2px 9px;
  }

  #panel {
    --_width: min(22rem, 100vw - 16px);

    right: auto;
    left: clamp(8px, var(--_middle) - var(--_width) / 2, 100vw - var(--_width) - 8px);
    inline-size: var(--_width);
    margin: 6px 0;
    padding: 6px 3px;
    border: 1px solid ${token.border};
    border-radius: ${token.radius};
    background: ${token.background};
    color: inherit;
    box-shadow: 0 6px 24px rgb(0 0 0 / 12%);
  }

  label {
    display: flex;
    align-items: center;
    gap: 16px;
    padding: 6px 9px;
  }

  .name {
    flex: 1;
    min-inline-size: 0;
    overflow-wrap: anywhere;
  }

  small {
    display: block;
    color: ${token.textFaint};
    font-size: 0.92em;
    line-height: 1.35;
    text-align: match-parent;
  }

  label > .picker {
    flex: 0 0 7.5rem;
    color: ${token.text};
  }

  label select {
    border-color: ${token.border};
  }

  @media (pointer: coarse) {
    .picker {
      block-size: 40px;
    }
  }
`;
