import '../approval-card/define.js';
import '../chat-transcript/define.js';
import '../patch-review/define.js';
import '../prompt-composer/define.js';
import '../tool-activity/define.js';
import '../turn-status/define.js';
import { defineElement } from '../../define-element.js';
import { AgentChat } from './agent-chat.js';

defineElement('agent-chat', AgentChat);

declare global {
  interface HTMLElementTagNameMap {
    'agent-chat': AgentChat;
  }
}
