import { defineElement } from '../../define-element.js';
import { AgentSession } from './agent-session.js';

defineElement('agent-session', AgentSession);

declare global {
  interface HTMLElementTagNameMap {
    'agent-session': AgentSession;
  }
}
