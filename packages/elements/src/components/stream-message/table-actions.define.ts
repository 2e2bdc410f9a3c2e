import { defineElement } from '../../define-element.js';
import { TableActions } from './table-actions.js';

defineElement('lt-table-actions', TableActions);

declare global {
  interface HTMLElementTagNameMap {
    'lt-table-actions': TableActions;
  }
}
