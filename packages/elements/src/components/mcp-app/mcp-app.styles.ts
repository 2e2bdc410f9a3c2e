import { css } from 'lit';
import { token } from '../../theme/tokens.js';

export const mcpAppStyles = css`
  /* The app is told these colours. The transition is how a change of theme is noticed. */
  .box {
    overflow: hidden;
    border: 1px solid ${token.border};
    border-radius: ${token.radius};
    outline-color: ${token.accent};
    background: ${token.background};
    color: ${token.text};
    transition: color 1ms;
  }

  .caption {
    display: flex;
    gap: 8px;
    padding: 4px 12px;
    border-block-end: 1px solid ${token.border};
    background: ${token.raised};
    color: ${token.textMuted};
    font-size: ${token.fontSizeSmall};
  }

  .caption [role='status'] {
    flex: none;
    margin-inline-start: auto;
  }

  iframe {
    display: block;
    inline-size: 100%;
    border: 0;
  }

  .failure {
    display: flex;
    gap: 12px;
    align-items: center;
    justify-content: space-between;
    padding: 10px 12px;
  }

  /* Beneath a tall app, the question would be out of sight. */
  approval-card {
    position: sticky;
    inset-block-end: 0;
    margin-block-start: 8px;
  }
`;
