import { css } from 'lit';
import { token } from '../../theme/tokens.js';

export const dockViewStyles = css`
  .launcher:has(~ * > :not(.popup) > [open]) {
    display: none;
  }

  dialog {
    --_button: 28px;
    --_header: 43px;
    position: fixed;
    z-index: 1000;
    inset: auto;
    flex-direction: column;
    max-inline-size: none;
    max-block-size: none;
    margin: 0;
    padding: 0;
    border: 0 solid ${token.border};
    background: ${token.background};
    color: inherit;
  }

  dialog[open] {
    display: flex;
  }

  dialog:focus-visible {
    outline: none;
  }

  .popup dialog {
    inset-block-end: 84px;
    inset-inline-end: 20px;
    inline-size: 25rem;
    block-size: min(42rem, 100dvh - 104px);
    overflow: hidden;
    border-width: 1px;
    border-radius: calc(1.4 * ${token.radius});
    box-shadow:
      0 2px 6px #0000000f,
      0 16px 48px #00000029;
  }

  .sidebar dialog {
    inset-block: 0;
    inset-inline-end: 0;
    inline-size: var(--_width);
    block-size: auto;
    border-inline-start-width: 1px;
  }

  .full dialog {
    inset-block-start: var(--_top, 0);
    inset-inline: 0;
    inline-size: auto;
    block-size: var(--_height, 100dvh);
    padding: env(safe-area-inset-top) env(safe-area-inset-right) env(safe-area-inset-bottom)
      env(safe-area-inset-left);
    overscroll-behavior: contain;
  }

  dialog::backdrop {
    background: ${token.background};
  }

  .bar {
    flex: none;
    padding-inline: 16px 48px;
    border-block-end: 1px solid ${token.border};
    font-weight: 600;
    line-height: 43px;
  }

  .bare .bar {
    display: none;
  }

  .bare {
    --_header-end: calc(var(--_button) + 14px);
  }

  .bare.assistant {
    --_header: 59px;
  }

  .body {
    flex: 1;
    min-block-size: 0;
  }

  /* Until it is defined, a chat would show the application's slotted content bare. */
  ::slotted(:is(agent-chat, agent-session):not(:defined)) {
    visibility: hidden;
  }

  .close {
    position: absolute;
    inset-block-start: calc((var(--_header) - var(--_button)) / 2);
    inset-inline-end: 10px;
    display: grid;
    place-items: center;
    inline-size: var(--_button);
    block-size: var(--_button);
    border-radius: ${token.radiusSmall};
    color: ${token.textFaint};
  }

  .full .close {
    margin-block-start: env(safe-area-inset-top);
  }

  .close:hover {
    background: ${token.raised};
    color: ${token.text};
  }

  .spinner {
    position: absolute;
    inset: 0;
    display: grid;
    place-items: center;
    color: ${token.textFaint};
    pointer-events: none;
  }

  .resizer {
    position: absolute;
    inset-block: 0;
    inset-inline-start: -5px;
    z-index: 11;
    inline-size: 9px;
    padding-inline: 3px;
    outline: none;
    background-clip: content-box;
    cursor: col-resize;
    touch-action: none;
  }

  .resizer:is(:hover, :focus-visible) {
    background-color: ${token.accent};
  }

  @media (pointer: coarse) {
    dialog {
      --_button: 40px;
    }
  }

  @media (prefers-reduced-motion: no-preference) {
    .popup dialog {
      animation: rise 0.16s ease-out;
    }

    .spinner .icon {
      animation: spin 0.9s linear infinite;
    }
  }

  @media (forced-colors: active) {
    .resizer:focus-visible {
      outline: 2px solid;
    }
  }

  @keyframes rise {
    from {
      opacity: 0;
      translate: 0 8px;
    }
  }

  @keyframes spin {
    to {
      rotate: 1turn;
    }
  }
`;
