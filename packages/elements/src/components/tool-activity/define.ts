import { defineElement } from '../../define-element.js';
import { ToolActivity } from './tool-activity.js';

defineElement('tool-activity', ToolActivity);

declare global {
  interface HTMLElementTagNameMap {
    'tool-activity': ToolActivity;
  }
}
