import { css } from 'lit';
import { token } from '../../theme/tokens.js';

export const callDetailsStyles = css`
  pre,
  dl {
    margin: 0;
    font-family: ${token.fontMono};
    font-size: ${token.fontSizeCode};
    overflow-wrap: anywhere;
    text-align: start;
    tab-size: 4;
  }

  pre,
  dd {
    white-space: pre-wrap;
  }

  dl {
    display: grid;
    grid-template-columns: fit-content(35%) minmax(0, 1fr);
    gap: 2px 14px;
  }

  dt {
    color: ${token.textFaint};
  }

  dd {
    margin: 0;
  }

  .red {
    color: ${token.danger};
  }
  .green {
    color: ${token.success};
  }
  .yellow {
    color: ${token.warning};
  }
  .blue {
    color: ${token.codeFunction};
  }
  .magenta {
    color: ${token.codeKeyword};
  }
  .cyan {
    color: ${token.codeType};
  }
  .gray,
  .dim {
    color: ${token.textFaint};
  }
  .bold {
    font-weight: 600;
  }
  .italic {
    font-style: italic;
  }
  .underline {
    text-decoration: underline;
  }
`;
