import { defineElement } from '../../define-element.js';
import { DiffPanel } from './diff-panel.js';

defineElement('diff-panel', DiffPanel);

declare global {
  interface HTMLElementTagNameMap {
    'diff-panel': DiffPanel;
  }
}
