import { css } from 'lit';
import { token } from '../../theme/tokens.js';

export const agentChatStyles = css`
  :host {
    display: flex;
    flex-direction: column;
    block-size: 100%;
    min-inline-size: 0;
    max-inline-size: 100%;
    min-block-size: 0;
    background: ${token.background};
  }

  /*
   * The layout is here, where the page's rules for the host cannot undo it. The percentages count
   * only when the host has been given a height. Otherwise this box gives it one.
   */
  .frame {
    display: flex;
    flex: auto;
    block-size: 36rem;
    min-block-size: 100%;
    max-block-size: 100%;
    contain: size;
    container-type: size;
    contain-intrinsic-inline-size: min(30rem, 100vw - 2rem);
  }

  .column {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-inline-size: 0;
    outline: none;
  }

  /* The list's room is held from the start, so that nothing shifts when it has loaded. */
  .frame:has(> .chats) {
    position: relative;
  }

  .chats {
    display: none;
  }

  @container (width >= 48rem) {
    .chats {
      display: block;
      inline-size: 16rem;
      border-inline-end: 1px solid ${token.border};
    }
  }

  .header {
    display: flex;
    flex: none;
    align-items: center;
    gap: 12px;
    min-block-size: 44px;
    /* A dock puts its own button over the end. */
    padding-inline: 16px var(--_header-end, 10px);
    border-block-end: 1px solid ${token.border};
  }

  .header.empty {
    display: none;
  }

  :host([variant='assistant']) .header {
    min-block-size: 60px;
  }

  :host([variant='assistant']) .dock {
    padding-block-start: 8px;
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

  /* Together the cards keep to half of the chat. Each scrolls within what it is given. */
  .decisions {
    display: flex;
    flex-direction: column;
    max-block-size: 50cqb;
  }

  patch-review {
    flex: none;
    max-block-size: 50cqb;
  }

  slot[name='panel'] {
    flex-shrink: 10000;
  }

  .notice {
    margin-block-end: 8px;
  }

  @media print {
    .header,
    .dock,
    .frame > .chats {
      display: none !important;
    }

    .frame {
      container-type: normal !important;
    }

    .column {
      display: block;
    }
  }
`;
