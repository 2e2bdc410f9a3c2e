import { css } from 'lit';
import { token } from '../theme/tokens.js';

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
    max-block-size: min(14rem, 25vh);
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

  .options {
    display: flex;
    flex-wrap: wrap;
    gap: 8px;
    margin-block-start: 2px;
  }
`;
