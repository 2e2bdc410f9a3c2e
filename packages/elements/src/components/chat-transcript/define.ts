import '../chat-message/define.js';
import { defineElement } from '../../define-element.js';
import { ChatTranscript } from './chat-transcript.js';

defineElement('chat-transcript', ChatTranscript);

declare global {
  interface HTMLElementTagNameMap {
    'chat-transcript': ChatTranscript;
  }
}
