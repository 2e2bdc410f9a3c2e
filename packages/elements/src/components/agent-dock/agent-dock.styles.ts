import { css } from 'lit';
import { token } from '../../theme/tokens.js';

export const agentDockStyles = css`
  :host {
    display: contents;
  }

  .launcher {
    position: fixed;
    z-index: 1000;
    inset-block-end: max(20px, env(safe-area-inset-bottom));
    inset-inline-end: 20px;
    display: grid;
    place-items: center;
    inline-size: 52px;
    block-size: 52px;
    border: 1px solid transparent;
    border-radius: 50%;
    outline-offset: 3px;
    background: ${token.accent};
    color: ${token.onAccent};
    box-shadow:
      0 1px 3px #00000026,
      0 6px 20px #00000029;
  }

  .launcher .icon {
    inline-size: 26px;
    block-size: 26px;
    stroke-width: 1.2;
  }

  .unread {
    position: absolute;
    inset-block-start: -1px;
    inset-inline-end: -1px;
    border: 7px solid ${token.danger};
    border-radius: 50%;
    outline: 2px solid ${token.background};
  }

  @media (prefers-reduced-motion: no-preference) {
    .launcher {
      transition: scale 0.12s;
    }

    .launcher:hover {
      scale: 1.05;
    }
  }
`;
