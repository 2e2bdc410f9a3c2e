import { defineElement } from '../../define-element.js';
import { SessionSettings } from './session-settings.js';

defineElement('session-settings', SessionSettings);

declare global {
  interface HTMLElementTagNameMap {
    'session-settings': SessionSettings;
  }
}
