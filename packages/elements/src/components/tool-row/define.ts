import '../stream-message/define.js';
import '../thinking-strip/define.js';
import '../diff-panel/define.js';
import { defineElement } from '../../define-element.js';
import { ToolRow } from './tool-row.js';

defineElement('tool-row', ToolRow);

declare global {
  interface HTMLElementTagNameMap {
    'tool-row': ToolRow;
  }
}
