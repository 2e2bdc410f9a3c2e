// Registers the tags of a chat at once. `agent-chat` brings those that it always draws.
import './components/agent-session/define.js';
import './components/agent-chat/define.js';
import './components/agent-dock/define.js';
import './components/code-block/define.js';
import './components/diff-panel/define.js';
import './components/session-list/define.js';
import './components/tool-row/define.js';
import { loadWhenInPage } from './load-late.js';

loadWhenInPage({
  'context-meter': () => import('./components/context-meter/define.js'),
  'form-card': () => import('./components/form-card/define.js'),
  'mcp-app': () => import('./components/mcp-app/define.js'),
  'session-settings': () => import('./components/session-settings/define.js'),
});
