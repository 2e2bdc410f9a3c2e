import { css } from 'lit';
import { token } from '../../theme/tokens.js';

export const promptQueueStyles = css`
  :host {
    font-size: ${token.fontSizeSmall};
  }

  .queue,
  .refused {
    margin-block-end: 8px;
    padding-block: 6px;
    padding-inline: 12px 8px;
    border: 1px solid transparent;
    border-radius: ${token.radius};
    background: ${token.raised};
  }

  .heading {
    display: flex;
    align-items: center;
    gap: 8px;
    color: ${token.textFaint};
    font-size: ${token.fontSizeCode};
  }

  #count {
    flex: none;
  }

  /* An editor needs the room, and has a limit of its own. */
  ol:has(.editor) {
    max-block-size: 40vh;
  }

  .paused {
    margin-inline-end: auto;
    color: ${token.warning};
  }

  ol {
    max-block-size: min(10rem, 22vh);
    margin: 0;
    padding: 0;
    overflow-y: auto;
    list-style: none;
    scrollbar-width: thin;
  }

  ol > li {
    display: flex;
    align-items: center;
    min-block-size: 28px;
  }

  ol > li > bdi {
    margin-inline-end: auto;
  }

  .steers,
  li > .button {
    flex: none;
    margin-block: 1px;
    margin-inline: 8px 4px;
  }

  .steers {
    color: ${token.textMuted};
  }

  li :focus-visible {
    outline-offset: -2px;
  }

  li > .editor {
    margin: 4px;
  }

  .refused {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    justify-content: end;
    gap: 4px 8px;
    border-color: color-mix(in srgb, ${token.danger} 28%, transparent);
    background: color-mix(in srgb, ${token.danger} 6%, ${token.background});
  }

  .refused > .icon {
    color: ${token.danger};
  }

  .refused > div {
    display: grid;
    flex: 1 1 12rem;
    grid-template-columns: minmax(0, 1fr);
    justify-items: start;
  }

  .refused > span {
    display: flex;
    gap: 8px;
  }

  .refused bdi {
    max-inline-size: 100%;
  }
`;
