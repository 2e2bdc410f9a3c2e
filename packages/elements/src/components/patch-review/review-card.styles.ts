import { css } from 'lit';
import { token } from '../../theme/tokens.js';

export const reviewCardStyles = css`
  :host {
    position: relative;
    font-size: ${token.fontSizeSmall};
  }

  .card,
  .allowing {
    margin-block-end: 8px;
    border: 1px solid ${token.border};
    border-radius: ${token.radius};
    background: ${token.background};
  }

  .card {
    border-color: color-mix(in srgb, ${token.accent} 45%, ${token.border});
    outline-offset: -1px;
  }

  .heading,
  .decisions,
  .allowing {
    display: flex;
    align-items: center;
    gap: 8px;
  }

  .heading {
    min-block-size: 36px;
    padding-inline: 12px 4px;
    color: ${token.textFaint};
    font-variant-numeric: tabular-nums;
  }

  .mirrored {
    display: flex;
  }

  .size {
    flex: 1;
  }

  .heading b {
    color: ${token.text};
    font-weight: 600;
  }

  .changes {
    max-block-size: min(34vh, 24rem);
    overflow-y: auto;
    border-block: 1px solid ${token.border};
    scroll-padding-block-start: 40px;
    scrollbar-width: thin;
    outline-offset: 0;
  }

  diff-panel {
    margin-block-end: -1px;
    border: 0;
    border-radius: 0;
  }

  diff-panel::part(patch-actions) {
    display: none;
  }

  /* The file's name and checkbox stay in view while its lines scroll. */
  diff-panel::part(file-header) {
    position: sticky;
    z-index: 1;
    inset-block-start: 0;
  }

  .refusal {
    padding: 8px 12px 0;
  }

  .decisions {
    flex-wrap: wrap;
    padding: 8px 12px;
  }

  .allow-all {
    margin-inline-start: auto;
  }

  kbd {
    min-inline-size: 16px;
    border: 1px solid color-mix(in srgb, currentColor 35%, transparent);
    border-radius: 4px;
    font: 0.6875rem / 14px ${token.fontMono};
  }

  .allowing {
    justify-content: space-between;
    padding-block: 4px;
    padding-inline: 12px 4px;
    border-color: color-mix(in srgb, ${token.warning} 45%, ${token.border});
    background: color-mix(in srgb, ${token.warning} 7%, ${token.background});
  }

  @media (pointer: coarse) {
    kbd {
      display: none;
    }
  }
`;
