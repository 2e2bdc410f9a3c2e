import { css } from 'lit';
import { token } from '../../theme/tokens.js';

export const chatTranscriptStyles = css`
  :host {
    position: relative;
    display: flex;
    flex-direction: column;
    min-inline-size: 0;
    min-block-size: 0;
    max-block-size: 100%;
  }

  .scroller {
    position: relative;
    display: flex;
    flex: 1 1 auto;
    flex-direction: column;
    /* These count only when the host has been given a height. */
    min-block-size: 100%;
    max-block-size: 100%;
    overflow: hidden auto;
    overflow-anchor: none;
    /* Keeps the focus from hiding behind the jump control. */
    scroll-padding-block: 8px 48px;
    scrollbar-gutter: stable both-edges;
    scrollbar-width: thin;
  }

  .scroller:focus-visible {
    outline-offset: -2px;
  }

  .floor {
    flex: none;
  }

  .content:has(.page) {
    padding-block: ${token.blockGap} 2px;
  }

  .page {
    max-inline-size: calc(${token.columnWidth} + 32px);
    margin-inline: auto;
    padding: 4px 16px 0;
    contain-intrinsic-block-size: auto 12000px;
  }

  .page:not(:last-child) {
    content-visibility: auto;
  }

  .unfilled {
    box-sizing: content-box;
    block-size: 12000px;
  }

  /* The row of actions beneath a message already makes most of the gap. */
  article {
    --_resting-actions: 0;
    /* Its painting is then kept, and not done again for each token of another message. */
    contain: layout;
    padding-block-end: max(0px, ${token.blockGap} - 24px);
    border-radius: ${token.radiusSmall};
  }

  /* A reply's row has text in it, which must not touch the next prompt. */
  article.assistant + article {
    margin-block-start: ${token.panelGap};
  }

  .page:last-child > article:last-child {
    --_resting-actions: 1;
  }

  .asleep {
    unicode-bidi: plaintext;
    padding-block-end: 26px;
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }

  .older {
    padding-block-start: 16px;
    text-align: center;
  }

  .empty {
    inline-size: 100%;
    max-inline-size: calc(${token.columnWidth} + 32px);
    margin: auto;
    padding: 24px 16px;
    text-align: center;
  }

  .empty p {
    max-inline-size: 36rem;
    margin: 0 auto;
    color: ${token.textFaint};
  }

  .empty .title {
    margin-block-end: 2px;
    color: ${token.text};
    font-size: 1.35em;
    font-weight: 600;
    letter-spacing: -0.01em;
  }

  .empty .suggestions {
    justify-content: center;
    max-inline-size: 36rem;
    margin: 20px auto 0;
  }

  /* Their styles come with the element before them. */
  lt-welcome:not(:defined):empty + .suggestions {
    visibility: hidden;
  }

  .overlay {
    position: absolute;
    inset: auto 16px 10px;
    display: grid;
    justify-items: center;
    gap: 6px;
    pointer-events: none;
  }

  .pill {
    display: flex;
    align-items: center;
    gap: 8px;
    min-block-size: 30px;
    padding: 2px 12px;
    border: 1px solid ${token.border};
    border-radius: 15px;
    background: ${token.background};
    box-shadow: 0 2px 10px rgb(0 0 0 / 12%);
    font-size: ${token.fontSizeSmall};
    font-variant-numeric: tabular-nums;
    pointer-events: auto;
  }

  button.pill {
    padding-inline-end: 8px;
  }

  button.pill:hover {
    background: ${token.raised};
  }

  .pill span {
    color: ${token.textFaint};
  }

  .pill b {
    font-weight: 500;
  }

  .pill .icon {
    margin-inline-start: -4px;
  }

  @media print {
    .page:not(:last-child) {
      content-visibility: visible;
    }

    .overlay {
      display: none;
    }
  }
`;
