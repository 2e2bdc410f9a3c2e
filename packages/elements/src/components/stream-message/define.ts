import { defineElement } from '../../define-element.js';
import { StreamMessage } from './stream-message.js';

defineElement('stream-message', StreamMessage);

declare global {
  interface HTMLElementTagNameMap {
    'stream-message': StreamMessage;
  }
}
