import './components/agent-session/define.js';
import './components/agent-chat/define.js';
import './components/code-block/define.js';
import './components/diff-panel/define.js';
