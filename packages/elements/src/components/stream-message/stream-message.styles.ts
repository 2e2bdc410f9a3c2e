import { css } from 'lit';
import { token } from '../../theme/tokens.js';

// Margins are only ever above a block: they cannot collapse through the edge of a contained group.
// Each table and block of code is contained too, so that a frame reuses what was painted of it.
// Groups go without style containment, which would restart a list's numbers.
// Code is isolated only in right-to-left text, since that makes a browser reorder the whole line.
export const streamMessageStyles = css`
  :host {
    color: var(--lt-text);
    font-size: var(--lt-font-size);
    min-inline-size: 0;
    overflow-wrap: break-word;
  }

  .body {
    white-space: var(--_line-feeds, pre-line);
  }

  .fence,
  .formula {
    white-space: normal;
  }

  .group,
  .run,
  .many,
  .table,
  code-block {
    contain: layout paint;
    overflow-clip-margin: 1.5em;
  }

  .run {
    display: inline-block;
    inline-size: 100%;
    vertical-align: top;
  }

  p,
  ul,
  ol,
  blockquote,
  details,
  .footnote {
    margin: ${token.paragraphGap} 0 0;
  }

  .fence,
  .table {
    margin-block-start: ${token.panelGap};
  }

  h1,
  h2,
  h3,
  h4,
  h5,
  h6 {
    margin: 1.3em 0 0;
    font-size: 1em;
    font-weight: 600;
    line-height: 1.3;
  }

  h1 {
    font-size: 1.43em;
  }
  h2 {
    font-size: 1.22em;
  }
  h3 {
    font-size: 1.08em;
  }

  :is(.body, blockquote) > :first-child,
  li > :is(h1, h2, h3, h4, h5, h6):first-child {
    margin-block-start: 0;
  }

  .definition:first-child > p,
  .definition:first-child:empty + *,
  .definition:not(:empty) + .definition > p {
    margin-block-start: 0;
  }

  strong,
  th {
    font-weight: 600;
  }

  a {
    color: ${token.accent};
    text-decoration: underline;
    text-decoration-thickness: 1px;
    text-underline-offset: 2px;
  }

  code,
  kbd {
    padding: 0.1em 0.3em;
    border-radius: 4px;
    background: ${token.raised};
    font: 0.9em ${token.fontMono};
  }

  :dir(ltr) > code {
    unicode-bidi: normal;
  }

  kbd {
    border: 1px solid ${token.border};
    border-block-end-width: 2px;
  }

  sub,
  sup {
    line-height: 0;
  }

  ul,
  ol {
    --_item-gap: 3px;
    padding: 0;
  }

  .loose {
    --_item-gap: ${token.paragraphGap};
  }

  li {
    margin-block-start: var(--_item-gap);
    margin-inline-start: 1.8em;
  }

  li::marker {
    color: ${token.textFaint};
  }

  li > :is(ul, ol) {
    margin-block-start: 3px;
  }

  :is(ul, ol) > :first-child {
    margin-block-start: 0;
  }

  .task {
    list-style: none;
  }

  input {
    inline-size: 1em;
    block-size: 1em;
    margin: 0;
    margin-inline: -1.4em 0.4em;
    font: inherit;
    vertical-align: -0.15em;
  }

  blockquote {
    padding-inline-start: 12px;
    border-inline-start: 3px solid ${token.border};
    color: ${token.textMuted};
  }

  blockquote[role='note'] {
    border-color: var(--_alert);
    color: inherit;
  }

  /* The title is the element's name, which a screen reader says already. */
  blockquote[role='note']::before {
    content: attr(aria-label);
    content: attr(aria-label) / '';
    display: block;
    margin-block-end: 2px;
    color: var(--_alert);
    font-weight: 600;
  }

  blockquote.note {
    --_alert: ${token.accent};
  }
  .tip {
    --_alert: ${token.success};
  }
  .important {
    --_alert: ${token.codeKeyword};
  }
  .warning {
    --_alert: ${token.warning};
  }
  .caution {
    --_alert: ${token.danger};
  }

  hr {
    margin: 18px 0 0;
    padding-block-end: 6px;
    border: 0;
    border-block-start: 1px solid ${token.border};
  }

  summary {
    font-weight: 500;
    cursor: pointer;
  }

  .rows {
    overflow-x: auto;
    scrollbar-width: thin;
  }

  .rows:focus-visible {
    outline-offset: -2px;
  }

  lt-table-actions {
    min-block-size: 32px;
  }

  table {
    inline-size: 100%;
    border-spacing: 0;
    font-size: inherit;
  }

  th,
  td {
    padding: 6px 10px;
    border-block-end: 1px solid ${token.border};
    text-align: start;
    vertical-align: top;
  }

  th {
    border-color: ${token.borderStrong};
  }

  .left {
    text-align: left;
  }
  .center {
    text-align: center;
  }
  .right {
    text-align: right;
  }

  .long {
    display: block;
  }

  .long > * {
    display: table;
    inline-size: 100%;
    table-layout: fixed;
    contain: content;
  }

  .footnote {
    color: ${token.textMuted};
    font-size: 0.93em;
  }

  .mark,
  a.note {
    padding-inline: 1px;
    font-weight: 600;
    text-decoration: none;
  }

  a.note {
    margin-inline-end: 0.5em;
  }

  img {
    max-inline-size: 100%;
    border-radius: ${token.radiusSmall};
    vertical-align: middle;
  }

  .image {
    max-inline-size: 100%;
    padding: 2px 8px;
    border: 1px dashed ${token.borderStrong};
    border-radius: ${token.radiusSmall};
    text-align: start;
  }

  .image span {
    color: ${token.accent};
    -webkit-user-select: none;
    user-select: none;
  }

  .image span::before {
    content: ' ↓ ';
  }

  .display {
    display: block;
    padding-block: 6px;
    overflow: auto hidden;
    text-align: center;
  }

  @media print {
    .rows {
      overflow: visible;
      overflow-wrap: anywhere;
    }

    .run {
      display: inline;
    }
  }
`;
