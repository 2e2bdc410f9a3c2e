import '../thinking-strip/define.js';
import { defineElement } from '../../define-element.js';
import { ChatMessage } from './chat-message.js';

defineElement('chat-message', ChatMessage);

declare global {
  interface HTMLElementTagNameMap {
    'chat-message': ChatMessage;
  }
}
