import { css } from 'lit';
import { token } from '../../theme/tokens.js';

export const promptComposerStyles = css`
  .field {
    position: relative;
  }

  textarea {
    padding: 10px 12px 4px;
  }

  .refusal {
    padding: 0 12px 4px;
  }

  .bar {
    display: flex;
    align-items: center;
    gap: 6px;
    padding: 2px 8px 8px;
  }

  .bar > .icon-button {
    margin-inline-start: -2px;
  }

  /* Whichever of the two comes first pushes the rest to the end. */
  context-meter,
  :not(context-meter) + stop-button {
    margin-inline-start: auto;
  }

  context-meter {
    margin-inline-end: 4px;
  }

  .bar:has(session-settings) {
    flex-wrap: wrap;
    align-items: end;
    row-gap: 2px;
    container-type: inline-size;
  }

  session-settings {
    flex: 1 1 0;
  }

  /* In a narrow composer the pickers take a row of their own, so that Stop never squeezes them. */
  @container (max-width: 28rem) {
    session-settings {
      flex-basis: 100%;
      order: -1;
      margin-inline-start: -5px;
    }
  }

  .waiting {
    margin-inline-end: -6px;
    color: ${token.textFaint};
    font-size: ${token.fontSizeSmall};
  }

  .send {
    inline-size: 28px;
    padding: 0;
  }

  .send.primary[aria-disabled='true'] {
    background: ${token.raised};
    color: ${token.textFaint};
    opacity: 1;
  }

  ul {
    margin: 0;
    list-style: none;
    font-size: ${token.fontSizeSmall};
  }

  li {
    display: flex;
    align-items: center;
    border-radius: ${token.radiusSmall};
  }

  li > span {
    color: ${token.textFaint};
  }

  .attachments img {
    flex: none;
    inline-size: 20px;
    block-size: 20px;
    border-radius: 3px;
    object-fit: cover;
  }

  .menu {
    position: absolute;
    inset: auto -1px calc(100% + 8px);
    z-index: 1;
    max-block-size: min(16rem, 40vh);
    padding: 4px;
    overflow-y: auto;
    border: 1px solid ${token.border};
    border-radius: ${token.radius};
    background: ${token.background};
    box-shadow: 0 6px 24px rgb(0 0 0 / 12%);
    scroll-padding: 4px;
    scrollbar-width: thin;
  }

  .menu li {
    gap: 12px;
    min-block-size: 30px;
    padding-inline: 8px;
    cursor: pointer;
  }

  .menu bdi {
    flex: none;
    min-inline-size: 5.5rem;
    font-weight: 500;
    text-align: match-parent;
  }

  .menu li:hover,
  [aria-selected='true'] {
    background: ${token.raised};
  }

  [aria-selected='true'] bdi {
    color: ${token.accent};
  }

  .drop {
    position: absolute;
    inset: -1px;
    display: grid;
    place-content: center;
    border: 1px dashed;
    border-radius: inherit;
    background: color-mix(in srgb, ${token.accent} 6%, ${token.background});
    color: ${token.accent};
    pointer-events: none;
  }

  :host([variant='assistant']) {
    --_key-hint: none;

    .field {
      padding: 2px;
      box-shadow: 0 2px 8px rgb(0 0 0 / 6%);
      border-radius: calc(${token.radius} * 2);
    }

    .send,
    ::part(stop),
    .bar > .icon-button {
      border-radius: 20px;
    }

    .attachments li {
      border-radius: ${token.radius};
    }
  }

  @media (forced-colors: active) {
    [aria-selected='true'] {
      outline: 2px solid Highlight;
    }
  }
`;
