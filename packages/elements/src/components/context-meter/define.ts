import { defineElement } from '../../define-element.js';
import { ContextMeter } from './context-meter.js';

defineElement('context-meter', ContextMeter);

declare global {
  interface HTMLElementTagNameMap {
    'context-meter': ContextMeter;
  }
}
