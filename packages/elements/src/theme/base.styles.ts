import { css } from 'lit';
import { token } from './tokens.js';

/** What every element starts from. */
export const baseStyles = css`
  :host {
    display: block;
    color: ${token.text};
    font-family: ${token.font};
    font-size: ${token.fontSize};
    line-height: ${token.lineHeight};
    /* Whatever the page set on an ancestor would otherwise be inherited. */
    font-style: normal;
    font-variant: normal;
    font-weight: normal;
    letter-spacing: normal;
    word-spacing: normal;
    text-align: start;
    text-indent: 0;
    text-shadow: none;
    text-transform: none;
    white-space: normal;
  }

  :host([join-lines]) {
    --_line-feeds: normal;
  }

  :host([hidden]),
  [hidden]:not([hidden='until-found']) {
    display: none !important;
  }

  *,
  *::before,
  *::after {
    box-sizing: border-box;
  }

  :focus-visible {
    outline: 2px solid ${token.accent};
    outline-offset: 1px;
  }

  button {
    padding: 0;
    border: 0;
    background: none;
    color: inherit;
    font: inherit;
    cursor: pointer;
  }

  .icon {
    flex: none;
    inline-size: 16px;
    block-size: 16px;
    fill: none;
    stroke: currentColor;
    stroke-width: 1.5;
    stroke-linecap: round;
    stroke-linejoin: round;
  }

  :not(:defined) {
    display: block;
  }

  .not-loaded {
    margin-block: 4px;
    color: ${token.danger};
    font-size: ${token.fontSizeSmall};
  }

  .not-loaded button {
    color: ${token.accent};
    text-decoration: underline;
  }

  .visually-hidden {
    position: absolute;
    inline-size: 1px;
    block-size: 1px;
    overflow: hidden;
    clip-path: inset(50%);
    white-space: nowrap;
  }

  @media print {
    button[data-chrome],
    [data-chrome] button {
      display: none !important;
    }
  }
`;
