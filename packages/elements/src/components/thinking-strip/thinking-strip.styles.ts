import { css } from 'lit';
import { token } from '../../theme/tokens.js';

export const thinkingStripStyles = css`
  :host([mode='hidden']) {
    display: none;
  }

  .line {
    inline-size: auto;
    color: ${token.textMuted};
  }

  .line > .icon {
    color: ${token.agentAccent};
  }

  .body {
    margin-block: 2px 6px;
    margin-inline-start: 7px;
    padding-inline-start: 15px;
    border-inline-start: 2px solid color-mix(in srgb, ${token.agentAccent} 45%, transparent);
  }

  .preview {
    max-block-size: 256px;
    overflow-y: auto;
    scrollbar-width: thin;
  }

  stream-message {
    color: ${token.textMuted};
    font-size: ${token.fontSizeSmall};
  }

  @media (prefers-reduced-motion: no-preference) {
    .streaming > .icon {
      animation: glow 900ms ease-in-out infinite alternate;
    }
  }

  @keyframes glow {
    to {
      opacity: 0.35;
    }
  }
`;
