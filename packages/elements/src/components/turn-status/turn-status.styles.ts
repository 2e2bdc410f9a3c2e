import { css } from 'lit';
import { token } from '../../theme/tokens.js';

export const turnStatusStyles = css`
  :host {
    min-inline-size: 0;
  }

  div {
    display: flex;
    align-items: center;
    gap: 8px;
    min-block-size: 28px;
    color: ${token.textFaint};
    font-size: ${token.fontSizeSmall};
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
  }

  .label,
  .model {
    color: ${token.textMuted};
  }

  .model {
    flex-shrink: 4;
  }

  /* In a narrow chat both would be cut to stubs, and what was spent matters more. */
  @container (width < 26rem) {
    .model:has(+ [part='totals']) {
      display: none;
    }
  }

  .spinner {
    flex: none;
    inline-size: 12px;
    block-size: 20px;
    overflow: hidden;
    color: ${token.agentAccent};
    font-size: 16px;
    line-height: 20px;
    text-align: center;
  }

  /* Ten frames in a column, slid past the window one each 80 ms, with no script and no layout. */
  .spinner::before {
    content: '⠋\\A⠙\\A⠹\\A⠸\\A⠼\\A⠴\\A⠦\\A⠧\\A⠇\\A⠏';
    display: block;
    white-space: pre;
  }

  @media (prefers-reduced-motion: no-preference) {
    :not(.approval) > .spinner::before {
      animation: frames 800ms steps(10) infinite;
    }
  }

  @keyframes frames {
    to {
      translate: 0 -100%;
    }
  }

  .approval > :is(.spinner, .label) {
    color: ${token.warning};
  }

  .connection {
    display: flex;
    align-items: center;
    gap: 6px;
  }

  /* Empty, it stays in the page so that a change is announced, but takes no gap. */
  [data-state='online'] {
    margin-inline-start: -8px;
  }

  .connection:not([data-state='online'])::before {
    content: '';
    border: 3px solid;
    border-radius: 50%;
  }

  [data-state='offline'] {
    color: ${token.warning};
  }

  [data-state='closed'] {
    color: ${token.danger};
  }
`;
