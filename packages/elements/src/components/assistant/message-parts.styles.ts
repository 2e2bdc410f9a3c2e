import { css } from 'lit';
import { token } from '../../theme/tokens.js';

export const messageStyles = css`
  .author {
    --_avatar: 20px;
    display: flex;
    align-items: center;
    gap: 7px;
    max-inline-size: 100%;
    margin-block-end: 6px;
    color: ${token.textMuted};
    font-size: ${token.fontSizeSmall};
    font-weight: 500;
  }

  .user .author {
    flex-direction: row-reverse;
  }

  .user .avatar > span {
    background: ${token.border};
    color: ${token.text};
  }

  .progress {
    display: flex;
    align-items: center;
    gap: 9px;
    min-block-size: 26px;
    padding-inline-start: 2px;
    color: ${token.textFaint};
    font-size: ${token.fontSizeSmall};
  }

  .progress .state {
    flex: none;
    margin-inline-start: -3px;
  }

  .progress .state::before {
    content: '·';
    margin-inline-end: 2px;
  }

  .progress[data-state='done'] .icon {
    color: ${token.success};
  }

  .progress:is([data-state='running'], [data-state='input-streaming']) .icon {
    color: ${token.agentAccent};
  }

  .typing {
    display: flex;
    align-items: center;
    gap: 4px;
    inline-size: fit-content;
  }

  .typing::before {
    content: '';
    block-size: 1lh;
    margin-inline-end: -4px;
  }

  .parts:has(*) + * > .typing {
    margin-block-start: 6px;
  }

  .typing i {
    border: 3px solid ${token.textFaint};
    border-radius: 50%;
    opacity: 0.6;
  }

  :host([variant='assistant']) {
    --_bubble: calc(${token.radius} * 1.8);

    .bubble,
    .typing,
    .assistant .parts > stream-message {
      padding: 9px 14px;
      /* Forced colours show this border in place of the background. */
      border: 1px solid transparent;
      border-radius: var(--_bubble);
      background: ${token.raised};
    }

    .typing,
    .assistant .parts > stream-message {
      inline-size: fit-content;
      max-inline-size: min(100% - 16px, 36rem);
      border-start-start-radius: ${token.radiusSmall};
    }

    .bubble {
      border-end-end-radius: ${token.radiusSmall};
      background: ${token.accent};
      color: ${token.onAccent};
    }

    .bubble::selection {
      background: ${token.onAccent};
      color: ${token.accent};
    }

    .picture {
      border-radius: calc(var(--_bubble) * 0.7);
    }

    .chip {
      border-radius: ${token.radius};
    }

    /* Suggestions are the user's next words, so they stand at that side, beneath the actions. */
    .assistant {
      display: flex;
      flex-direction: column;
    }

    .parts {
      display: contents;
    }

    .parts > .suggestions {
      order: 1;
      justify-content: end;
      margin-block: 8px 10px;
    }

    .suggestions button {
      padding-inline: 14px;
      border-color: color-mix(in srgb, ${token.accent} 35%, transparent);
      border-radius: var(--_bubble);
      color: ${token.accent};
      font-weight: 500;
    }

    .notice:not([data-level='info']) {
      align-items: center;
      inline-size: fit-content;
      padding: 9px 14px;
      border-radius: var(--_bubble);
      border-start-start-radius: ${token.radiusSmall};
      font-size: inherit;
    }

    .notice > .button {
      margin-inline: 4px -7px;
      padding-inline: 12px;
      border-radius: var(--_bubble);
    }

    .assistant > .actions {
      margin-inline-start: 0;
    }
  }

  @media (prefers-reduced-motion: no-preference) {
    .progress:is([data-state='running'], [data-state='input-streaming']) .icon {
      animation: turn 900ms linear infinite;
    }

    .typing i {
      animation: bob 1.2s ease-in-out infinite;
    }

    .typing i:nth-child(2) {
      animation-delay: 150ms;
    }

    .typing i:nth-child(3) {
      animation-delay: 300ms;
    }
  }

  @keyframes turn {
    to {
      rotate: 1turn;
    }
  }

  @keyframes bob {
    30% {
      opacity: 1;
      translate: 0 -3px;
    }

    60% {
      opacity: 0.6;
      translate: 0;
    }
  }
`;
