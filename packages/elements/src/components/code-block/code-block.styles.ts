import { css } from 'lit';
import { token } from '../../theme/tokens.js';

// Chunks of lines are inline blocks, because blocks would add line breaks to the copied text.
export const codeBlockStyles = css`
  :host {
    border: 1px solid ${token.border};
    border-radius: ${token.radius};
    background: ${token.codeBackground};
  }

  [data-chrome] {
    color: ${token.textFaint};
    font-size: ${token.fontSizeSmall};
    -webkit-user-select: none;
    user-select: none;
  }

  .header {
    display: flex;
    align-items: center;
    gap: 4px;
    block-size: 32px;
    padding-inline: 12px 4px;
    white-space: nowrap;
  }

  .language {
    flex: 1;
    min-inline-size: 0;
    overflow: clip;
    text-overflow: ellipsis;
  }

  .fold {
    inline-size: 100%;
    padding: 5px 12px;
    border-block-start: 1px solid ${token.border};
    font-variant-numeric: tabular-nums;
    text-align: start;
  }

  pre {
    margin: 0;
    padding-block-end: 10px;
    overflow-x: auto;
    font: ${token.fontSizeCode} / 1.6 ${token.fontMono};
    scrollbar-width: thin;
    tab-size: 4;
    text-align: left;
    white-space: normal;
  }

  :is(pre, .fold):focus-visible {
    outline-offset: -2px;
  }

  code {
    display: block;
    inline-size: min-content;
    min-inline-size: 100%;
    min-block-size: 1lh;
    padding-inline: 12px;
    font: inherit;
  }

  @media screen {
    .folded code {
      max-block-size: calc(var(--_fold) * 1lh);
      overflow: hidden;
    }
  }

  .group,
  .lines {
    display: inline-block;
    inline-size: min-content;
    min-inline-size: 100%;
    vertical-align: top;
  }

  .group {
    contain: content;
  }

  .lines {
    white-space: pre;
  }

  @media print {
    code,
    .group,
    .lines {
      display: block;
      inline-size: auto;
      contain: none;
    }

    .lines {
      white-space: pre-wrap;
      overflow-wrap: anywhere;
    }
  }
`;
