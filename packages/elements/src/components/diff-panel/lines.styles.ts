import { css } from 'lit';
import { token } from '../../theme/tokens.js';

/** The lines, in one column or two. A gutter holds the old number, the new number and the sign. */
export const lineStyles = css`
  .rows {
    --_gutter: calc(var(--_number) + 3ch);
    font: ${token.fontSizeCode} / 1.6 ${token.fontMono};
    font-variant-ligatures: none;
    tab-size: 4;
    text-align: left;
  }

  /* A line's padding and the rule between the columns take the 10 px. */
  .ruler {
    inline-size: calc(50% - 10px);
    block-size: 10ch;
    margin-block-end: -10ch;
    font: ${token.fontSizeCode} ${token.fontMono};
    visibility: hidden;
  }

  .group,
  .hunk {
    contain: content;
  }

  .line {
    display: block;
    padding: 0 8px 0 var(--_gutter);
    text-decoration: none;
    text-indent: calc(-1 * var(--_gutter));
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }

  /* It is plain inline text, as boxes of its own would double the cost of laying out a line. */
  .gutter {
    padding-right: 1ch;
    white-space: pre;
    pointer-events: none;
    -webkit-user-select: none;
    user-select: none;
  }

  .gutter::before {
    color: ${token.textFaint};
    content: attr(data-new) ' ' / '';
  }

  .removed .gutter::before {
    content: attr(data-old) ' ' / '';
  }

  .added {
    background: ${token.diffAdded};
  }

  .removed {
    background: ${token.diffRemoved};
  }

  .added .gutter {
    color: ${token.success};
  }

  .removed .gutter {
    color: ${token.danger};
  }

  .word {
    border-radius: 2px;
    background: ${token.diffAddedWord};
  }

  .removed .word {
    background: ${token.diffRemovedWord};
  }

  .left-out .rows {
    filter: grayscale(1);
  }

  .left-out :is(.line, .word) {
    background: none;
  }

  .line[data-note]::after,
  .unseen::before {
    color: ${token.textFaint};
    font-size: 0.6875rem;
  }

  .line[data-note]::after {
    content: attr(data-note);
    display: inline-block;
    margin-left: 1ch;
    text-indent: 0;
  }

  .unseen {
    display: inline-block;
    font-size: 0;
    text-indent: 0;
  }

  .unseen::before {
    content: 'U+' attr(data-code);
    padding-inline: 2px;
    border: 1px solid;
    border-radius: 3px;
    color: ${token.warning};
  }

  .twin {
    display: none;
  }

  @container (min-width: 600px) {
    .patch:not(.split) .sided {
      .rows {
        --_gutter: calc(2 * var(--_number) + 3ch);
      }

      .gutter::before {
        content: attr(data-old) attr(data-new) ' ' / '';
      }
    }

    .split .sided {
      /* A grid, or any stretching, would lay each line out twice. */
      .pair {
        display: flex;
        align-items: start;
      }

      .pair > * {
        flex: none;
        width: calc(50% - 0.5px);
      }

      .change {
        display: grid;
        grid-template-columns: repeat(2, minmax(0, 1fr));
        grid-auto-flow: dense;
        column-gap: 1px;
        background: linear-gradient(${token.border} 0 0) center / 1px 100% no-repeat;
        background-color: ${token.codeBackground};
      }

      .long {
        align-items: start;
      }

      .change:not(.long) .side {
        display: contents;
      }

      .removed {
        grid-column: 1;
      }

      .added {
        grid-column: 2;
      }

      .twin {
        display: block;
        width: calc(50% + 0.5px);
        border-left: 1px solid ${token.border};
      }

      .pair > :first-child .gutter::before {
        content: attr(data-old) ' ' / '';
      }
    }

    [data-side='old'].split .sided .added,
    [data-side='new'].split .sided :is(.removed, .pair > :first-child) {
      -webkit-user-select: none;
      user-select: none;
    }

    [data-side='new'] .twin {
      -webkit-user-select: text;
      user-select: text;
    }
  }

  @media (forced-colors: active) {
    .word {
      text-decoration: underline;
    }
  }
`;
