import { defineElement } from '../../define-element.js';
import { AssistantHeader } from './assistant-header.js';
import { Author, ToolProgress, Typing } from './message-parts.js';
import { RequestSummary } from './request-summary.js';
import { Welcome } from './welcome.js';

defineElement('lt-assistant-header', AssistantHeader);
defineElement('lt-author', Author);
defineElement('lt-request-summary', RequestSummary);
defineElement('lt-tool-progress', ToolProgress);
defineElement('lt-typing', Typing);
defineElement('lt-welcome', Welcome);

declare global {
  interface HTMLElementTagNameMap {
    'lt-assistant-header': AssistantHeader;
    'lt-author': Author;
    'lt-request-summary': RequestSummary;
    'lt-tool-progress': ToolProgress;
    'lt-typing': Typing;
    'lt-welcome': Welcome;
  }
}
