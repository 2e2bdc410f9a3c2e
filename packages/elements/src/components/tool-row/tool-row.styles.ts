import { css } from 'lit';
import { token } from '../../theme/tokens.js';

export const toolRowStyles = css`
  /* Folded into a group, it can still be found by the browser's search. */
  :host([hidden='until-found']) {
    display: block !important;
    content-visibility: hidden;
  }

  .line {
    position: relative;
  }

  .mark {
    display: flex;
  }

  .verb {
    flex: 0 1 auto;
    color: var(--_tone, ${token.text});
    font-weight: 500;
  }

  .verb:has(+ .argument) {
    flex: none;
    max-inline-size: max(45%, 8rem);
  }

  .argument:empty {
    display: none;
  }

  .facts {
    display: flex;
    gap: 8px;
    margin-inline-start: auto;
    font-variant-numeric: tabular-nums;
  }

  @media (hover: hover) {
    [aria-expanded='false']:not(:hover, :focus-visible) > .chevron:has(+ .facts) {
      opacity: 0;
    }
  }

  [data-state='done'] .mark {
    color: ${token.success};
  }

  [data-state='running'] .mark,
  [data-state='input-streaming'] .mark {
    color: ${token.agentAccent};
  }

  [data-state='input-streaming'] .mark .icon {
    stroke-width: 2.25;
  }

  [data-state='waiting'] :is(.mark, .state),
  [data-state='awaiting-approval'] :is(.mark, .state) {
    color: ${token.warning};
  }

  [data-state='failed'] :is(.mark, .state) {
    color: ${token.danger};
  }

  @media (prefers-reduced-motion: no-preference) {
    [data-state='running'] .mark {
      animation: turn 900ms linear infinite;
    }

    [data-state='input-streaming'] .mark {
      animation: fade 600ms ease-in-out infinite alternate;
    }
  }

  @keyframes turn {
    to {
      rotate: 1turn;
    }
  }

  @keyframes fade {
    to {
      opacity: 0.3;
    }
  }

  .beneath {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
    margin-inline-start: 24px;
  }

  .beneath.alone {
    margin-inline-start: 0;
  }

  .beneath:has(> :not(.problem)) {
    padding-block: 2px 8px;
  }

  slot {
    display: block;
  }

  .problem {
    margin-block: -4px 4px;
    color: ${token.textMuted};
    font-size: ${token.fontSizeSmall};
    inline-size: fit-content;
    max-inline-size: 100%;
  }

  .box {
    border: 1px solid ${token.border};
    border-radius: ${token.radiusSmall};
    background: ${token.codeBackground};
  }

  .section {
    padding: 8px 12px;
  }

  .section + .section {
    border-block-start: 1px solid ${token.border};
  }

  .label {
    margin-block-end: 2px;
    color: ${token.textFaint};
    font-size: ${token.fontSizeCode};
    font-weight: 500;
    user-select: none;
  }

  .output {
    max-block-size: 200px;
    overflow-y: auto;
    scrollbar-width: thin;
  }

  .box > .link-button {
    display: block;
    inline-size: 100%;
    padding: 4px 12px;
    border-block-start: 1px solid ${token.border};
    border-radius: 0;
    text-align: start;
  }

  .sub-agent {
    --_tone: ${token.textMuted};
    margin-inline-start: -17px;
    padding-inline-start: 16px;
    border-inline-start: 1px solid ${token.border};
  }

  .sub-agent stream-message {
    color: ${token.textMuted};
    font-size: ${token.fontSizeSmall};
  }
`;
