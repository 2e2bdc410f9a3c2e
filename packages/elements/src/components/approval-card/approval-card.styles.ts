import { css } from 'lit';
import { token } from '../../theme/tokens.js';

export const approvalCardStyles = css`
  .card {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
    margin-block-end: 8px;
    padding: 10px 12px 12px;
    border: 1px solid color-mix(in srgb, ${token.warning} 45%, transparent);
    border-radius: ${token.radius};
    background: ${token.background};
  }

  .heading {
    display: flex;
    gap: 8px;
    font-weight: 500;
    overflow-wrap: anywhere;
  }

  .heading .icon {
    block-size: 1lh;
    color: ${token.warning};
  }

  .heading span {
    flex: none;
    margin-inline-start: auto;
    color: ${token.textFaint};
    font-size: ${token.fontSizeSmall};
    font-weight: 400;
  }

  .detail {
    margin: -4px 0 0;
    color: ${token.textMuted};
    font-size: ${token.fontSizeSmall};
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }

  .subject {
    max-block-size: clamp(8rem, 32vh, 20rem);
    overflow-y: auto;
    border-radius: ${token.radiusSmall};
    scrollbar-width: thin;
  }

  .subject > :is(dl, pre) {
    padding: 8px 12px;
    background: ${token.codeBackground};
  }

  diff-panel + diff-panel {
    margin-block-start: 8px;
  }

  /* In a short window the card scrolls, and its choices stay in view. */
  .options {
    position: sticky;
    inset-block-end: 0;
    display: flex;
    flex-wrap: wrap;
    gap: 8px;
    margin-block: -4px -6px;
    padding-block: 6px;
    background: ${token.background};
  }
`;
