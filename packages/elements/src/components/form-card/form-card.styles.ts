import { css } from 'lit';
import { token } from '../../theme/tokens.js';

/** What a form adds to the styles of an approval's card. */
export const formCardStyles = css`
  .card {
    border-color: color-mix(in srgb, ${token.accent} 45%, transparent);
  }

  /* The padding leaves room for the ring around a focused field. */
  .body {
    max-block-size: none;
    margin: -4px;
    padding: 4px 4px 0;
  }

  .body > :not(lt-overflow-cue) {
    margin-block-end: 12px;
  }

  .subject {
    outline-offset: -2px;
  }

  .entry {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 3px;
    min-inline-size: 0;
    margin: 0;
    padding: 0;
    border: 0;
    overflow-wrap: anywhere;
  }

  label,
  legend {
    padding: 0;
    font-size: ${token.fontSizeSmall};
  }

  label[for],
  legend {
    font-weight: 500;
  }

  .required::after {
    content: ' *';
    color: ${token.textFaint};
  }

  .hint {
    margin: -2px 0 0;
    color: ${token.textMuted};
    font-size: ${token.fontSizeSmall};
  }

  p:empty {
    display: none;
  }

  .choices {
    display: flex;
    flex-wrap: wrap;
    column-gap: 16px;
  }

  .choice {
    display: flex;
    align-items: center;
    gap: 6px;
    min-block-size: 24px;
  }

  input,
  select,
  textarea {
    /* The count of hidden fields must not cover the focused one. */
    scroll-margin-block: 28px 44px;
  }

  .choice input {
    flex: none;
    margin: 0;
    accent-color: ${token.accent};
  }

  .entry > :is(input, select, textarea) {
    box-sizing: border-box;
    min-block-size: 30px;
    padding: 3px 8px;
    border: 1px solid ${token.borderStrong};
    border-radius: ${token.radiusSmall};
    background: ${token.background};
    color: inherit;
    font: inherit;
  }

  .entry > :is(select, input:not([type='text'], [type='email'], [type='url'])) {
    max-inline-size: 16rem;
  }

  .entry > textarea {
    resize: vertical;
  }

  .entry > .json {
    font-family: ${token.fontMono};
    font-size: ${token.fontSizeCode};
  }

  .entry > [aria-invalid='true'] {
    border-color: ${token.danger};
  }

  .options .refusal {
    flex-basis: 100%;
  }

  @media (pointer: coarse) {
    .choice {
      min-block-size: 40px;
    }

    /* Below 16 px, iOS zooms in on a focused field. */
    .entry > :is(input, select, textarea, .json) {
      min-block-size: 40px;
      font-size: max(16px, 1em);
    }
  }
`;
