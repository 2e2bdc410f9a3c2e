import { css } from 'lit';
import { token } from '../theme/tokens.js';

export const agentChatStyles = css`
  /* With its size contained, it is as tall as its parent says, and never as tall as its messages. */
  :host {
    display: flex;
    flex-direction: column;
    block-size: 100%;
    min-inline-size: 0;
    min-block-size: 0;
    background: ${token.background};
    contain: size;
    contain-intrinsic-size: 30rem 36rem;
  }

  .header {
    display: flex;
    flex: none;
    align-items: center;
    gap: 12px;
    min-block-size: 44px;
    padding-inline: 16px 10px;
    border-block-end: 1px solid ${token.border};
  }

  .end {
    display: flex;
    flex: none;
    align-items: center;
    gap: 4px;
    margin-inline-start: auto;
  }

  chat-transcript {
    flex: 1 1 0;
    min-block-size: min(4rem, 12%);
  }

  .dock {
    display: flex;
    flex-direction: column;
    inline-size: 100%;
    max-inline-size: calc(${token.columnWidth} + 32px);
    min-block-size: 0;
    margin-inline: auto;
    padding: 0 16px 16px;
  }

  /* In a short window the panel gives way, and then the cards, so that Stop stays in view. */
  slot[name='panel'],
  .decisions {
    display: block;
    min-block-size: 0;
    overflow-y: auto;
    scrollbar-width: thin;
  }

  slot[name='panel'] {
    flex-shrink: 10000;
  }

  .notice {
    margin-block-end: 8px;
  }
`;
