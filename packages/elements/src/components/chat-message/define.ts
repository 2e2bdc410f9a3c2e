import '../thinking-strip/define.js';
import { defineElement } from '../../define-element.js';
import { loadWhenInPage } from '../../load-late.js';
import { ChatMessage } from './chat-message.js';

defineElement('chat-message', ChatMessage);
loadWhenInPage({ 'tool-row': () => import('../tool-row/define.js') });

declare global {
  interface HTMLElementTagNameMap {
    'chat-message': ChatMessage;
  }
}
