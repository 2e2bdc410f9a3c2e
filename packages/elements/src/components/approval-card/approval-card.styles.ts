import { css } from 'lit';
import { token } from '../../theme/tokens.js';

/** Given too little height, a card's body scrolls, and its heading and choices stay in view. */
export const approvalCardStyles = css`
  :host,
  .card {
    display: flex;
    flex-direction: column;
    min-block-size: 0;
  }

  .card {
    gap: 8px;
    min-block-size: 5rem;
    margin-block-end: 8px;
    padding: 10px 12px 12px;
    overflow-y: auto;
    border: 1px solid color-mix(in srgb, ${token.warning} 45%, transparent);
    border-radius: ${token.radius};
    background: ${token.background};
  }

  .heading {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 0 8px;
    font-weight: 500;
    overflow-wrap: anywhere;
  }

  .heading .icon {
    align-self: start;
    block-size: 1lh;
    color: ${token.warning};
  }

  #title {
    flex: 1 1 12rem;
  }

  .heading span {
    color: ${token.textFaint};
    font-size: ${token.fontSizeSmall};
    font-weight: 400;
  }

  .body {
    min-block-size: 1lh;
    max-block-size: clamp(8rem, 32vh, 20rem);
    overflow-y: auto;
    scrollbar-width: thin;
  }

  .detail {
    margin: 0;
    color: ${token.textMuted};
    font-size: ${token.fontSizeSmall};
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }

  .subject {
    overflow: clip;
    border-radius: ${token.radiusSmall};
  }

  .subject > :is(dl, pre) {
    padding: 8px 12px;
    background: ${token.codeBackground};
  }

  .detail + .subject:has(*),
  diff-panel + diff-panel {
    margin-block-start: 8px;
  }

  .options {
    position: sticky;
    inset-block-end: -6px;
    display: flex;
    flex-wrap: wrap;
    gap: 8px;
    margin-block: -4px -6px;
    padding-block: 6px;
    background: ${token.background};
  }
`;
