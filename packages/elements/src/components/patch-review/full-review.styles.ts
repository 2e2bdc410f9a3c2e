import { css } from 'lit';
import { token } from '../../theme/tokens.js';

export const fullReviewStyles = css`
  dialog {
    flex-direction: column;
    inline-size: min(100vw - 48px, 100rem);
    block-size: calc(100dvh - 48px);
    max-inline-size: none;
    max-block-size: none;
    padding: 0;
    overflow: clip;
    border: 1px solid ${token.border};
    border-radius: ${token.radius};
    background: ${token.background};
    box-shadow: 0 16px 48px rgb(0 0 0 / 0.24);
    color: inherit;
    font-size: ${token.fontSizeSmall};
  }

  dialog[open] {
    display: flex;
  }

  dialog::backdrop {
    background: rgb(0 0 0 / 0.45);
  }

  .heading {
    min-block-size: 48px;
    padding-inline: 16px 10px;
    border-block-end: 1px solid ${token.border};
  }

  h2 {
    flex: none;
    margin: 0;
    color: ${token.text};
    font-size: ${token.fontSize};
    font-weight: 600;
  }

  .panes {
    display: flex;
    flex: 1;
    min-block-size: 0;
  }

  nav {
    flex: none;
    inline-size: 17rem;
    padding: 8px;
    overflow-y: auto;
    border-inline-end: 1px solid ${token.border};
    scrollbar-width: thin;
  }

  .list-toggle {
    display: none;
  }

  .remark,
  .footer {
    flex: none;
    padding: 10px 16px;
    border-block-start: 1px solid ${token.border};
  }

  .remark {
    padding-block: 6px;
    background: ${token.codeBackground};
  }

  .footer {
    display: flex;
    align-items: center;
    justify-content: end;
    gap: 8px 12px;
    color: ${token.textFaint};
    font-variant-numeric: tabular-nums;
  }

  .footer .decisions {
    flex: initial;
    justify-content: end;
  }

  /* Hints that do not fit wrap out of sight, each as a whole. */
  .hints {
    display: flex;
    flex: 1;
    flex-wrap: wrap;
    gap: 0 16px;
    min-inline-size: 0;
    block-size: 28px;
    margin: 0;
    overflow: hidden;
  }

  .hints span {
    display: flex;
    align-items: center;
    gap: 3px;
    block-size: 28px;
    white-space: nowrap;
  }

  .hints kbd:last-of-type {
    margin-inline-end: 2px;
  }

  .chosen {
    flex: none;
  }

  @media (pointer: coarse), (width < 48rem) {
    .hints,
    kbd {
      display: none;
    }
  }

  @media (width < 48rem), (height < 30rem) {
    dialog {
      inline-size: 100vw;
      block-size: 100dvh;
      border: 0;
      border-radius: 0;
    }
  }

  @media (width < 48rem) {
    .heading {
      gap: 6px;
      padding-inline: 12px 4px;
    }

    .size,
    .layout,
    nav,
    .listing lt-review-diff {
      display: none;
    }

    .listing nav {
      display: block;
      inline-size: 100%;
      padding: 4px;
      border: 0;
    }

    .list-toggle {
      display: flex;
      flex: none;
      align-items: center;
      gap: 7px;
      min-block-size: 36px;
      padding-inline: 12px;
      border-block-end: 1px solid ${token.border};
      color: ${token.textMuted};
      outline-offset: -2px;
    }

    .list-toggle[aria-expanded='true'] .icon {
      rotate: 90deg;
    }

    :host(:dir(rtl)) .list-toggle[aria-expanded='true'] .icon {
      rotate: -90deg;
    }

    /* The count moves up beside the list's button, which leaves the footer to the decisions. */
    .chosen {
      position: absolute;
      inset-block-start: 56px;
      inset-inline-end: 12px;
      pointer-events: none;
    }

    .remark,
    .footer {
      padding-inline: 12px;
    }
  }
`;

/** What the full view adds to the styles of a diff: its scrolling, the cursor and comments. */
export const reviewDiffStyles = css`
  :host {
    position: relative;
    flex: 1;
    min-inline-size: 0;
    border: 0;
    border-radius: 0;
  }

  .scroller {
    block-size: 100%;
    overflow-y: auto;
    overscroll-behavior: contain;
    scrollbar-width: thin;
  }

  /* The cursor shows where the focus is. */
  .scroller:focus-visible {
    outline: none;
  }

  /* The file's name and checkbox stay in view while its lines scroll. */
  .file-header {
    position: sticky;
    z-index: 1;
    inset-block-start: 0;
    box-shadow: 0 1px ${token.border};
  }

  .file {
    position: relative;
  }

  .hunk,
  .line {
    scroll-margin-block: 35px 24px;
  }

  :is(.hunk, .file)[data-current]::after {
    content: '';
    position: absolute;
    z-index: 1;
    inset: 0 auto 0 0;
    border-left: 3px solid ${token.borderStrong};
  }

  .scroller:focus-within :is(.hunk, .file)[data-current]::after {
    border-color: ${token.accent};
  }

  .line[data-current] {
    outline: 1px solid color-mix(in srgb, ${token.accent} 60%, transparent);
    outline-offset: -1px;
  }

  .line:has(> .offer) {
    position: relative;
  }

  .offer button {
    position: absolute;
    inset: -2px auto auto 5px;
    display: grid;
    place-items: center;
    inline-size: 24px;
    block-size: 24px;
    border-radius: ${token.radiusSmall};
    background: ${token.accent};
    color: ${token.onAccent};
    text-indent: 0;
  }

  :not(.line[data-current], .line:hover, .pair:hover > *) > .offer,
  .line:has(> .line-comment) > .offer {
    display: none;
  }

  .line-comment {
    max-inline-size: 40rem;
    padding-block: 4px 8px;
    font: ${token.fontSizeSmall} / ${token.lineHeight} ${token.font};
    text-indent: 0;
    white-space: normal;
  }

  .line-comment :is(p, textarea) {
    -webkit-user-select: text;
    user-select: text;
  }

  .kept {
    display: flex;
    align-items: start;
    padding-block: 3px;
    padding-inline: 10px 3px;
    border: 1px solid ${token.border};
    border-radius: ${token.radius};
    background: ${token.background};
  }

  .kept > .icon {
    block-size: 28px;
    color: ${token.accent};
  }

  .kept p {
    flex: 1;
    min-inline-size: 0;
    margin: 4px 8px;
    white-space: pre-wrap;
  }

  .kept .tag {
    margin: 5px;
  }

  @container (max-width: 440px) {
    .line-comment {
      margin-left: calc(8px - var(--_gutter));
    }
  }
`;
