import { defineElement } from '../../define-element.js';
import { StopButton } from './stop-button.js';

defineElement('stop-button', StopButton);

declare global {
  interface HTMLElementTagNameMap {
    'stop-button': StopButton;
  }
}
