import './agent-session/define.js';
import './agent-chat/define.js';
import './code-block/define.js';
import './diff-panel/define.js';
