import { defineElement } from '../../define-element.js';
import { DockView } from './dock-view.js';

defineElement('lt-dock-view', DockView);

declare global {
  interface HTMLElementTagNameMap {
    'lt-dock-view': DockView;
  }
}
