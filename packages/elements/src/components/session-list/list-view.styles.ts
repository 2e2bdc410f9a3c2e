import { css } from 'lit';
import { token } from '../../theme/tokens.js';

export const listViewStyles = css`
  :host {
    block-size: 100%;
    min-block-size: 0;
  }

  /* As in agent-chat, the percentages count only when the host has been given a height. */
  .list {
    --_row: 2.125rem;
    --_hover: color-mix(in srgb, ${token.text} 5%, transparent);
    display: flex;
    flex-direction: column;
    block-size: 28rem;
    min-block-size: 100%;
    max-block-size: 100%;
    contain: inline-size;
    contain-intrinsic-inline-size: 16rem;
    font-size: ${token.fontSizeSmall};
  }

  .top {
    display: flex;
    align-items: center;
    gap: 4px;
    padding: 5px 8px 0;
  }

  .new,
  .search {
    display: flex;
    align-items: center;
    gap: 8px;
    min-block-size: var(--_row);
    padding-inline: 10px;
    border-radius: ${token.radiusSmall};
  }

  .new {
    flex: 1;
    font-weight: 500;
  }

  .search {
    flex: none;
    margin: 0 8px 4px;
    color: ${token.textFaint};
    cursor: text;
  }

  .search:focus-within {
    outline: 2px solid ${token.accent};
    outline-offset: -2px;
  }

  input {
    flex: 1;
    min-inline-size: 0;
    padding: 0;
    border: 0;
    background: none;
    color: ${token.text};
    font: inherit;
  }

  .search input {
    outline: none;
  }

  input::placeholder {
    color: ${token.textMuted};
    opacity: 1;
  }

  input::-webkit-search-cancel-button {
    filter: grayscale(1);
  }

  .scroller {
    flex: 1;
    min-block-size: 0;
    padding: 0 8px 8px;
    overflow-y: auto;
    overflow-anchor: none;
    overscroll-behavior: contain;
    scrollbar-width: thin;
  }

  .lines {
    position: relative;
    block-size: calc(var(--_lines) * var(--_row));
  }

  ul {
    margin: 0;
    padding: 0;
  }

  .day,
  li {
    position: absolute;
    inset-block-start: calc(var(--_line) * var(--_row));
    inset-inline: 0;
    block-size: var(--_row);
  }

  .day {
    padding: calc(var(--_row) - 1.375rem) 10px 0;
    color: ${token.textFaint};
    font-size: 0.75rem;
    font-weight: 500;
  }

  .day::first-letter {
    text-transform: uppercase;
  }

  li {
    display: flex;
    align-items: center;
    border-block-start: 1px solid transparent;
    border-radius: ${token.radiusSmall};
    background-clip: padding-box;
    color: ${token.textMuted};
  }

  li.shown,
  li[part~='current'] {
    color: ${token.text};
  }

  li:has([aria-expanded='true']) {
    background-color: var(--_hover);
  }

  li[part~='current'] {
    background-color: color-mix(in srgb, ${token.text} 8%, transparent);
    font-weight: 500;
  }

  .open,
  .rename {
    align-self: stretch;
    padding-inline: 10px;
    border-radius: ${token.radiusSmall};
  }

  .open {
    display: flex;
    flex: 1;
    align-items: center;
    justify-content: space-between;
    gap: 8px;
    min-inline-size: 0;
  }

  .list :focus-visible {
    outline-offset: -2px;
  }

  .rename {
    background: ${token.background};
  }

  .rename[aria-invalid='true'] {
    outline-color: ${token.danger};
  }

  .more {
    margin-inline: -6px 2px;
  }

  .more .icon {
    stroke-width: 2;
  }

  .list .icon-button:hover {
    background: var(--_hover);
  }

  .mark {
    display: inline-flex;
    flex: none;
    align-items: center;
    gap: 5px;
    color: ${token.accent};
    font-size: 0.75rem;
    font-weight: 500;
  }

  .mark.waiting {
    color: ${token.warning};
  }

  .mark::before {
    content: '';
    border: 3px solid;
    border-radius: 50%;
  }

  .state {
    display: grid;
    justify-items: center;
    gap: 2px;
    padding: 40px 16px;
    color: ${token.textFaint};
    text-align: center;
    overflow-wrap: anywhere;
  }

  .state > .icon {
    inline-size: 22px;
    block-size: 22px;
    margin-block-end: 8px;
    stroke-width: 1.1;
  }

  .state strong {
    color: ${token.text};
    font-weight: 500;
  }

  .state .button {
    margin-block-start: 10px;
  }

  .loading {
    position: relative;
    display: grid;
    gap: 22px;
    padding: 16px 10px;
  }

  .loading i {
    inline-size: 80%;
    block-size: 10px;
    border-radius: 5px;
    background: color-mix(in srgb, ${token.text} 8%, transparent);
  }

  .loading i:nth-of-type(2) {
    inline-size: 55%;
  }

  .toast,
  .menu {
    border: 1px solid ${token.border};
    border-radius: 8px;
    background: ${token.background};
    color: ${token.text};
  }

  .toast {
    display: flex;
    align-items: center;
    min-block-size: 40px;
    margin: 4px 8px 8px;
    padding-block: 4px;
    padding-inline: 10px 4px;
    box-shadow: 0 2px 8px #00000012;
  }

  .toast span {
    flex: 1;
    padding-block: 4px;
    overflow-wrap: anywhere;
  }

  .failed span {
    max-block-size: 8rem;
    overflow: hidden;
    color: ${token.danger};
  }

  .act {
    flex: none;
    min-block-size: 28px;
    padding-inline: 8px;
    border-radius: ${token.radiusSmall};
    color: ${token.accent};
    font-weight: 500;
  }

  .menu {
    inset: auto;
    min-inline-size: 9rem;
    margin: 0;
    padding: 4px;
    box-shadow: 0 8px 28px #0000002b;
  }

  .menu button {
    display: block;
    inline-size: 100%;
    min-block-size: calc(var(--_row) - 4px);
    padding-inline: 10px 20px;
    border-radius: 5px;
    text-align: start;
    white-space: nowrap;
  }

  .menu .danger {
    color: ${token.danger};
  }

  @media (hover: hover) {
    :is(.new, .search, .act, .menu button):hover,
    li:hover:where(:not([part~='current'])) {
      background-color: var(--_hover);
    }

    /* The title has the room until the button is wanted. */
    li:not(:hover, :focus-within) .more[aria-expanded='false'] {
      position: absolute;
      inset-inline-end: 0;
      opacity: 0;
    }
  }

  @media (pointer: coarse) {
    .list {
      --_row: 2.75rem;
      font-size: ${token.fontSize};
    }

    .act {
      min-block-size: 40px;
    }

    /* Below 16 px, iOS zooms in on a focused field. */
    input {
      font-size: max(16px, 1em);
    }
  }

  @media (prefers-reduced-motion: no-preference) {
    .running::before,
    .loading i {
      animation: pulse 0.8s ease-in-out infinite alternate;
    }
  }

  @keyframes pulse {
    to {
      opacity: 0.35;
    }
  }

  @media (forced-colors: active) {
    li[part~='current'] {
      outline: 1px solid;
      outline-offset: -1px;
    }
  }
`;
