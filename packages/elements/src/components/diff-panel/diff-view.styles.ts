import { css } from 'lit';
import { token } from '../../theme/tokens.js';

/** Tags, counts and checkboxes, wherever a file is named. */
export const labelStyles = css`
  .tag {
    flex: none;
    padding-inline: 6px;
    border: 1px solid ${token.border};
    border-radius: ${token.radiusSmall};
    background: ${token.background};
    color: ${token.textMuted};
    font: 0.6875rem / 1.5 ${token.font};
  }

  .counts {
    display: inline-flex;
    flex: none;
    gap: 6px;
    font: ${token.fontSizeCode} / 1.5 ${token.fontMono};
  }

  .plus {
    color: ${token.success};
  }

  .minus {
    color: ${token.danger};
  }

  input {
    flex: none;
    inline-size: 15px;
    block-size: 15px;
    margin: 0;
    accent-color: ${token.accent};
    cursor: pointer;
  }
`;

/** The frame: the bars of files and hunks, and the action line. */
export const diffViewStyles = css`
  :host {
    container-type: inline-size;
    /* A container takes no width from its content, and a dialog takes its own from this. */
    contain-intrinsic-inline-size: min(40rem, 100vw - 6rem);
    inline-size: 100%;
    overflow: clip;
    border: 1px solid ${token.border};
    border-radius: ${token.radius};
    background: ${token.background};
    font-size: ${token.fontSizeSmall};
  }

  [data-chrome],
  .file-header,
  .hunk-header {
    -webkit-user-select: none;
    user-select: none;
  }

  .preamble:not(:empty) {
    padding: 8px 12px;
    border-block-end: 1px solid ${token.border};
    font: ${token.fontSizeCode} / 1.6 ${token.fontMono};
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }

  .file {
    border-block-end: 1px solid ${token.border};
  }

  .file-header,
  .hunk-header,
  .actions,
  label {
    display: flex;
    align-items: center;
    gap: 0 8px;
  }

  .file-header {
    min-block-size: 34px;
    padding: 4px 12px;
    background: ${token.codeBackground};
  }

  .file-header + .body:not(:empty) {
    border-block-start: 1px solid ${token.border};
  }

  .path {
    min-inline-size: 0;
    color: ${token.textMuted};
    font: ${token.fontSizeCode} / 1.5 ${token.fontMono};
    overflow-wrap: anywhere;
    -webkit-user-select: text;
    user-select: text;
  }

  .path b {
    color: ${token.text};
    font-weight: 600;
  }

  .file-header .counts {
    margin-inline-start: auto;
  }

  .state.applied,
  .state.partly-applied {
    color: ${token.success};
  }

  .state.failed {
    color: ${token.danger};
  }

  .state.cut-off {
    color: ${token.warning};
  }

  .hunk-header {
    min-block-size: 26px;
    padding-inline: 12px;
    background: color-mix(in srgb, ${token.accent} 5%, ${token.background});
    color: ${token.textFaint};
    font: 0.71875rem / 1.5 ${token.fontMono};
  }

  .range {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }

  label {
    min-inline-size: 0;
    min-block-size: 26px;
    cursor: pointer;
  }

  .fold {
    display: block;
    inline-size: 100%;
    padding: 5px 12px;
    border-block-start: 1px solid ${token.border};
    color: ${token.textFaint};
    font-variant-numeric: tabular-nums;
    text-align: start;
    outline-offset: -2px;
  }

  .fold:hover {
    color: ${token.text};
  }

  .actions {
    padding-block: 4px;
    padding-inline: 12px 4px;
    background: ${token.codeBackground};
    color: ${token.textFaint};
  }

  .name {
    flex: none;
    color: ${token.text};
    font-weight: 500;
  }

  .status,
  .state,
  .summary,
  .controls {
    display: inline-flex;
    align-items: center;
    gap: 4px;
  }

  .controls {
    margin-inline-start: auto;
  }

  .summary {
    flex: none;
    gap: 8px;
  }

  .layout {
    display: none;
  }

  @container (min-width: 600px) {
    .layout {
      display: inline-flex;
    }
  }

  @container (max-width: 440px) {
    .summary {
      display: none;
    }
  }

  .remarks {
    background: ${token.codeBackground};
    color: ${token.textMuted};
  }

  .remarks p {
    margin: 0;
    padding: 0 12px 8px;
    overflow-wrap: anywhere;
  }
`;
