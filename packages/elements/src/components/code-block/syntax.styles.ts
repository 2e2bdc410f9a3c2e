import { css } from 'lit';
import { token } from '../../theme/tokens.js';

/** Colours highlighted code: a span's class is its kind. */
export const syntaxStyles = css`
  .keyword {
    color: ${token.codeKeyword};
  }
  .string {
    color: ${token.codeString};
  }
  .number {
    color: ${token.codeNumber};
  }
  .comment {
    color: ${token.codeComment};
  }
  .function {
    color: ${token.codeFunction};
  }
  .type {
    color: ${token.codeType};
  }
`;
