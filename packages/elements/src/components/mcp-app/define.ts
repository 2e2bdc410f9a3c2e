import '../approval-card/define.js';
import { defineElement } from '../../define-element.js';
import { McpApp } from './mcp-app.js';

defineElement('mcp-app', McpApp);

declare global {
  interface HTMLElementTagNameMap {
    'mcp-app': McpApp;
  }
}
