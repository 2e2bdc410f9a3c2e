import { defineElement } from '../../define-element.js';
import { ListView } from './list-view.js';

defineElement('lt-list-view', ListView);

declare global {
  interface HTMLElementTagNameMap {
    'lt-list-view': ListView;
  }
}
