import { css } from 'lit';
import { token } from '../theme/tokens.js';

export const noticeStyles = css`
  .notice {
    position: relative;
    display: flex;
    align-items: start;
    gap: 8px;
    color: ${token.textMuted};
    font-size: ${token.fontSizeSmall};
  }

  .notice > .icon {
    block-size: 1lh;
    color: var(--_level, ${token.textFaint});
  }

  .notice > div {
    flex: 1;
    min-inline-size: 0;
  }

  .notice p {
    inline-size: fit-content;
    margin: 0;
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }

  .notice .detail {
    color: ${token.textFaint};
  }

  .notice:not([data-level='info']) {
    --_level: ${token.warning};
    padding: 8px 12px;
    border: 1px solid color-mix(in srgb, var(--_level) 28%, transparent);
    border-radius: ${token.radiusSmall};
    background: color-mix(in srgb, var(--_level) 6%, ${token.background});
    color: ${token.text};
  }

  .notice[data-level='error'] {
    --_level: ${token.danger};
  }

  .notice > .button {
    margin-block: -4px;
    margin-inline-end: -8px;
  }
`;

export const suggestionStyles = css`
  .suggestions {
    display: flex;
    flex-wrap: wrap;
    gap: 8px;
  }

  .suggestions button {
    min-block-size: 32px;
    padding: 5px 12px;
    border: 1px solid ${token.border};
    border-radius: ${token.radius};
    color: ${token.textMuted};
    font-size: ${token.fontSizeSmall};
    overflow-wrap: anywhere;
    text-align: start;
  }

  .suggestions button:hover {
    background: ${token.raised};
    color: ${token.text};
  }
`;

export const partStyles = css`
  /* The height of its line, so that nothing moves when it has loaded. */
  tool-row:not(:defined, [hidden]) {
    min-block-size: 30px;
  }

  lt-earlier-steps {
    display: block;
    min-block-size: 30px;
  }

  ${noticeStyles}
  ${suggestionStyles}

  .parts > * + * {
    margin-block-start: ${token.panelGap};
  }

  /* A row is taller than its text, so it brings part of the gap itself. */
  .parts > .row + *,
  .parts > * + .row {
    margin-block-start: calc(${token.panelGap} / 2);
  }

  .parts > .row + .row {
    margin-block-start: 0;
  }

  .group .name {
    color: var(--_tone, ${token.text});
    font-weight: 500;
  }

  .grouped {
    margin-inline-start: 7px;
    padding-inline-start: 16px;
    border-inline-start: 1px solid ${token.border};
  }

  .data {
    display: block;
  }

  ol {
    margin: 0;
    padding: 0;
    list-style: none;
  }

  .plan {
    padding: 8px 12px 10px;
    border: 1px solid ${token.border};
    border-radius: ${token.radius};
    font-size: ${token.fontSizeSmall};
  }

  .plan .heading {
    display: flex;
    justify-content: space-between;
    margin-block-end: 4px;
    font-weight: 500;
  }

  .plan .heading span {
    color: ${token.textFaint};
    font-variant-numeric: tabular-nums;
    font-weight: 400;
  }

  .plan li {
    position: relative;
    display: flex;
    gap: 8px;
    padding-block: 2px;
    color: ${token.textMuted};
    overflow-wrap: anywhere;
  }

  .plan .icon {
    block-size: 1lh;
    color: ${token.borderStrong};
  }

  .plan [data-status='done'] {
    color: ${token.textFaint};
  }

  .plan [data-status='done'] .icon {
    color: ${token.success};
  }

  .plan [data-status='in-progress'] {
    color: ${token.text};
    font-weight: 500;
  }

  .plan [data-status='in-progress'] .icon {
    color: ${token.agentAccent};
  }

  .sources,
  .citations {
    display: flex;
    flex-wrap: wrap;
    gap: 6px;
  }

  .sources li,
  .file {
    display: flex;
    max-inline-size: min(100%, 22rem);
  }

  .chip {
    display: flex;
    align-items: center;
    gap: 6px;
    min-inline-size: 0;
    min-block-size: 28px;
    padding-inline: 8px 10px;
    border: 1px solid ${token.border};
    border-radius: ${token.radiusSmall};
    color: ${token.text};
    font-size: ${token.fontSizeSmall};
    text-decoration: none;
  }

  a.chip:hover {
    background: ${token.raised};
  }

  .chip :is(.number, .site, .icon) {
    flex: none;
    max-inline-size: 10rem;
    color: ${token.textFaint};
    font-variant-numeric: tabular-nums;
  }

  .parts > .citations {
    margin-block-start: 4px;
  }

  .citations .chip {
    justify-content: center;
    min-inline-size: 24px;
    min-block-size: 20px;
    padding-inline: 4px;
    color: ${token.textMuted};
    font-size: ${token.fontSizeCode};
  }

  .picture {
    display: block;
    max-inline-size: 100%;
    max-block-size: 320px;
    border: 1px solid ${token.border};
    border-radius: ${token.radius};
  }
`;
