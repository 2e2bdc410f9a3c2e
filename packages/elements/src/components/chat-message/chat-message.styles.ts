import { css } from 'lit';
import { token } from '../../theme/tokens.js';

export const chatMessageStyles = css`
  .user {
    display: flex;
    flex-direction: column;
    align-items: end;
  }

  .bubble {
    max-inline-size: 85%;
    padding: 8px 12px;
    /* Forced colours show this border in place of the background. */
    border: 1px solid transparent;
    border-radius: ${token.radius};
    background: ${token.raised};
    overflow-wrap: anywhere;
    unicode-bidi: plaintext;
    white-space: pre-wrap;
  }

  .files {
    display: flex;
    flex-wrap: wrap;
    align-items: end;
    justify-content: end;
    gap: 6px;
    margin-block-end: 6px;
  }

  .files .picture {
    max-block-size: 160px;
  }

  .system stream-message {
    color: ${token.textMuted};
    font-size: ${token.fontSizeSmall};
  }

  .parts:has(*) + .notice {
    margin-block-start: ${token.panelGap};
  }

  .go-on {
    margin: 8px 0 0;
  }

  .interrupted {
    margin: 4px 0 0;
    color: ${token.textFaint};
    font-size: ${token.fontSizeSmall};
  }

  /* The row is always there, so that nothing shifts when its buttons come. */
  .actions {
    position: relative;
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    min-block-size: 24px;
    margin-block-start: 2px;
    color: ${token.textFaint};
    font-size: ${token.fontSizeCode};
    font-variant-numeric: tabular-nums;
    user-select: none;
  }

  .tools,
  .versions {
    display: flex;
    align-items: center;
  }

  .tools {
    flex-wrap: wrap;
  }

  .versions,
  .actions > .refusal {
    margin-inline: 4px;
  }

  .actions .worded {
    inline-size: auto;
    padding-inline: 6px;
    font-size: inherit;
  }

  .tools :is(svg, img) {
    max-inline-size: 16px;
    max-block-size: 16px;
  }

  /* The variant's styles come with this element. If it fails to load, it holds a notice. */
  :host([variant='assistant']) > :has(> lt-author:not(:defined):empty) {
    visibility: hidden;
  }

  .own {
    display: block;
  }

  :not(.user) > .actions {
    margin-inline-start: -6px;
  }

  @media not (pointer: coarse) {
    .actions .icon-button {
      min-block-size: 24px;
    }
  }

  .summary {
    flex: 1 1 0;
    padding-inline-start: 4px;
    text-align: end;
  }

  @media (hover: hover) {
    :host(:not(:hover, :focus-within)) .tools {
      opacity: var(--_resting-actions, 1);
    }
  }

  @media (pointer: coarse) {
    .actions {
      min-block-size: 40px;
    }
  }
`;
