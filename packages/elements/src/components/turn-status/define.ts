import { defineElement } from '../../define-element.js';
import { TurnStatus } from './turn-status.js';

defineElement('turn-status', TurnStatus);

declare global {
  interface HTMLElementTagNameMap {
    'turn-status': TurnStatus;
  }
}
