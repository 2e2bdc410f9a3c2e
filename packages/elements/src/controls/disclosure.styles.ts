import { css } from 'lit';
import { token } from '../theme/tokens.js';

/** A line of text that opens something: a mark, words, and a chevron that turns. */
export const disclosureStyles = css`
  .line {
    display: flex;
    align-items: center;
    gap: 8px;
    /* It reaches out at the start only, since at the end that would make its parent scroll. */
    inline-size: calc(100% + 6px);
    min-block-size: 30px;
    margin-inline-start: -6px;
    padding-inline: 6px;
    border-radius: ${token.radiusSmall};
    color: ${token.textFaint};
    font-size: ${token.fontSizeSmall};
    text-align: start;
    white-space: nowrap;
  }

  button.line:hover {
    background: ${token.raised};
  }

  .line:focus-visible {
    outline-offset: -2px;
  }

  .chevron {
    display: flex;
    margin-inline-start: -4px;
  }

  .chevron .icon {
    inline-size: 12px;
    block-size: 12px;
  }

  .line:dir(rtl) .chevron {
    rotate: 180deg;
  }

  .line[aria-expanded='true'] .chevron {
    rotate: 90deg;
  }

  @media (prefers-reduced-motion: no-preference) {
    .chevron {
      transition: rotate 120ms;
    }
  }

  @media (pointer: coarse) {
    .line {
      min-block-size: 36px;
    }
  }
`;
