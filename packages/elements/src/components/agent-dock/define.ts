import { defineElement } from '../../define-element.js';
import { AgentDock } from './agent-dock.js';

defineElement('agent-dock', AgentDock);

declare global {
  interface HTMLElementTagNameMap {
    'agent-dock': AgentDock;
  }
}
