import { defineElement } from '../../define-element.js';
import { loadWhenInPage } from '../../load-late.js';
import { fenceElements } from './fence-targets.js';
import { StreamMessage } from './stream-message.js';

defineElement('stream-message', StreamMessage);
loadWhenInPage(fenceElements);

declare global {
  interface HTMLElementTagNameMap {
    'stream-message': StreamMessage;
  }
}
