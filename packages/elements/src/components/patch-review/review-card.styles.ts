import { css } from 'lit';
import { token } from '../../theme/tokens.js';

/** What the card shares with the full view. */
export const reviewPartStyles = css`
  .heading,
  .facts,
  .size,
  .position,
  .decisions,
  .file-row,
  .file-row > *,
  .aside {
    display: flex;
    align-items: center;
    gap: 8px;
  }

  .heading {
    flex: none;
    color: ${token.textFaint};
    font-variant-numeric: tabular-nums;
  }

  .facts {
    flex: 1;
    min-inline-size: 0;
  }

  .size,
  .position,
  .aside {
    flex: none;
    white-space: nowrap;
  }

  .agent {
    color: ${token.textMuted};
  }

  .agent + .size::before {
    content: '·' / '';
  }

  .position,
  .aside {
    gap: 2px;
  }

  ul {
    margin: 0;
    padding: 0;
    list-style: none;
  }

  .file-row {
    gap: 0;
    border-radius: ${token.radiusSmall};
  }

  .file-row:hover,
  .file-row:has([aria-current='true']) {
    background: ${token.raised};
  }

  .file-row > * {
    min-block-size: 28px;
  }

  .file-row label {
    padding-inline: 8px;
    cursor: pointer;
  }

  .file-row button {
    flex: 1;
    min-inline-size: 0;
    padding-inline-end: 8px;
    border-radius: inherit;
    text-align: start;
    outline-offset: -2px;
  }

  .file-name {
    display: flex;
    gap: 8px;
    min-inline-size: 0;
  }

  .file-name b {
    font-weight: 500;
  }

  /* The folder gives way before the name does. */
  .folder {
    flex-shrink: 1000;
  }

  .folder,
  .aside,
  .out b,
  .out .counts span {
    color: ${token.textFaint};
  }

  .out b {
    text-decoration: line-through;
  }

  .file-row .counts {
    margin-inline-start: auto;
  }

  .remark {
    margin: 0;
  }

  .remark:not(.refusal) {
    color: ${token.textMuted};
  }

  .decisions {
    flex: none;
    flex-wrap: wrap;
    gap: 6px;
  }

  .button.allow-all:not(:hover) {
    border-color: transparent;
    background: none;
    color: ${token.textMuted};
  }

  kbd {
    min-inline-size: 16px;
    border: 1px solid color-mix(in srgb, currentColor 35%, transparent);
    border-radius: 4px;
    font: 0.6875rem / 14px ${token.fontMono};
    text-align: center;
  }

  @media (pointer: coarse) {
    kbd {
      display: none;
    }

    .file-row > * {
      min-block-size: 36px;
    }
  }
`;

export const reviewCardStyles = css`
  :host {
    position: relative;
    display: flex;
    flex-direction: column;
    font-size: ${token.fontSizeSmall};
  }

  .card,
  .notice {
    display: flex;
    margin-block-end: 8px;
    border: 1px solid color-mix(in srgb, ${token.accent} 45%, ${token.border});
    border-radius: ${token.radius};
    background: ${token.background};
  }

  /* Given too little height, the list scrolls, and the decisions stay in view. */
  .card {
    flex-direction: column;
    container-type: inline-size;
    /* A container takes no width from its content, and a dialog takes its own from this. */
    contain-intrinsic-inline-size: min(30rem, 100vw - 6rem);
    overflow-y: auto;
    scrollbar-width: thin;
    outline-offset: -1px;
  }

  .heading {
    padding: 4px;
  }

  .fold {
    display: flex;
    flex: none;
    align-items: center;
    gap: 7px;
    min-block-size: 28px;
    padding-inline: 8px 2px;
    border-radius: ${token.radiusSmall};
  }

  .fold[aria-expanded='true'] .icon {
    rotate: 90deg;
  }

  :host(:dir(rtl)) .fold[aria-expanded='true'] .icon {
    rotate: -90deg;
  }

  .fold b {
    color: ${token.text};
    font-weight: 600;
  }

  .files {
    min-block-size: 28px;
    padding-inline: 4px;
    overflow-y: auto;
    scrollbar-width: thin;
  }

  .more button {
    padding-inline-start: 31px;
    color: ${token.textMuted};
  }

  .remark {
    flex: none;
    padding: 4px 12px;
  }

  .decisions {
    padding: 8px 12px 10px;
  }

  .allow-all {
    margin-inline: auto -6px;
  }

  .notice {
    flex: none;
    align-items: center;
    justify-content: space-between;
    gap: 8px;
    padding-block: 4px;
    padding-inline: 12px 4px;
    border-color: color-mix(in srgb, ${token.warning} 45%, ${token.border});
    background: color-mix(in srgb, ${token.warning} 7%, ${token.background});
  }

  @container (max-width: 30rem) {
    .card kbd,
    .card .agent + .size {
      display: none;
    }
  }
`;
