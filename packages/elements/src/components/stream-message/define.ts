import '../code-block/define.js';
import '../diff-panel/define.js';
import { defineElement } from '../../define-element.js';
import { StreamMessage } from './stream-message.js';

defineElement('stream-message', StreamMessage);

declare global {
  interface HTMLElementTagNameMap {
    'stream-message': StreamMessage;
  }
}
