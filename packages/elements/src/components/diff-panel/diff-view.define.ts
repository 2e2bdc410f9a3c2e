import { defineElement } from '../../define-element.js';
import { DiffView } from './diff-view.js';

defineElement('lt-diff-view', DiffView);

declare global {
  interface HTMLElementTagNameMap {
    'lt-diff-view': DiffView;
  }
}
