import { css } from 'lit';
import { token } from '../../theme/tokens.js';

export const historyStyles = css`
  session-list {
    background: color-mix(in srgb, ${token.raised} 45%, ${token.background});
  }

  .narrow,
  .scrim {
    display: none;
  }

  @container (width < 48rem) {
    .narrow {
      display: inline-flex;
    }

    .show-chats {
      position: relative;
      margin-inline: -8px -4px;
    }

    /* Another chat needs the user. */
    .chats:has(session-list:state(waiting)) + .column .show-chats::after {
      content: '';
      position: absolute;
      inset-block-start: calc(50% - 10px);
      inset-inline-end: calc(50% - 11px);
      border: 4px solid ${token.warning};
      border-radius: 50%;
      outline: 2px solid ${token.background};
    }

    .chats.open {
      position: absolute;
      inset: 0;
      z-index: 10;
      display: block;
      overflow: hidden;
    }

    .scrim {
      position: absolute;
      inset: 0;
      display: block;
      background: #00000059;
    }

    session-list {
      position: relative;
      inline-size: min(19rem, 100% - 3rem);
      border-inline-end: 1px solid ${token.border};
    }

    @media (prefers-reduced-motion: no-preference) {
      session-list,
      .scrim {
        animation: appear 0.14s ease-out;
      }
    }
  }

  @keyframes appear {
    from {
      opacity: 0;
    }
  }
`;
