import { css } from 'lit';
import { token } from '../../theme/tokens.js';

/**
 * Code or a diff as plain text, until its element has loaded. The box is about the size of the one
 * to come, with `--_fold` lines at most, so that little moves.
 */
export const standInStyles = css`
  .stand-in {
    box-sizing: content-box;
    max-block-size: calc(var(--_fold) * 1lh);
    margin: 0;
    padding: 32px 12px 10px;
    overflow: auto;
    border: 1px solid ${token.border};
    border-radius: ${token.radius};
    background: ${token.codeBackground};
    font: ${token.fontSizeCode} / 1.6 ${token.fontMono};
    scrollbar-width: thin;
    tab-size: 4;
  }

  @media print {
    .stand-in {
      max-block-size: none;
      white-space: pre-wrap;
    }
  }
`;
