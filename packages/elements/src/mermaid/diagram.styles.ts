import { css } from 'lit';
import { token } from '../theme/tokens.js';

export const diagramStyles = css`
  /* Its colour, read as a lightness, tells the theme. The transition tells of each change. */
  .theme {
    color: color-mix(in oklab, ${token.text}, ${token.text});
    forced-color-adjust: none;
    transition: color 1ms;
  }

  /* The frame keeps the scheme that the picture was drawn for, also on paper. */
  .frame {
    container-type: inline-size;
    contain-intrinsic-inline-size: 40rem;
    border: 1px solid ${token.border};
    border-radius: ${token.radius};
    background: ${token.background};
    color-scheme: light;
    break-inside: avoid;
    print-color-adjust: exact;
  }

  .dark {
    color-scheme: dark;
  }

  .header {
    display: flex;
    align-items: center;
    gap: 4px;
    block-size: 32px;
    padding-inline: 12px 4px;
    color: ${token.textFaint};
    font-size: ${token.fontSizeSmall};
    -webkit-user-select: none;
    user-select: none;
  }

  .source,
  .zoom {
    min-block-size: 26px;
    border-radius: ${token.radiusSmall};
  }

  .source {
    margin-inline-end: auto;
  }

  .zoom {
    min-inline-size: 5ch;
    font-variant-numeric: tabular-nums;
  }

  /* At first all of the diagram shows. Zoomed in, it scrolls in a box that hardly grows. */
  .view {
    --_fitted: min(100cqi - 24px, var(--_width));
    max-block-size: max(24rem, var(--_fitted) / var(--_ratio) + 17px);
    padding: 4px 12px 12px;
    overflow: auto;
    border-radius: ${token.radius};
    background: ${token.background};
    contain: paint;
    forced-color-adjust: none;
    scrollbar-width: thin;
  }

  .view:focus-visible {
    outline-offset: -2px;
  }

  .view > svg {
    display: block;
    inline-size: calc(var(--_fitted) * var(--_zoom));
    max-inline-size: none !important;
    block-size: auto;
    margin-inline: auto;
  }

  .frame + code-block {
    margin-block-start: 6px;
  }

  .failure {
    margin: 4px 0 0;
    color: ${token.danger};
    font-size: ${token.fontSizeSmall};
    overflow-wrap: anywhere;
  }
`;
