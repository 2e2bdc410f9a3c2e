import './agent-session/define.js';
import './agent-chat/define.js';
import './code-block/define.js';
import { loadPatchReview } from './shared/diff-elements.js';

// A first paint does not wait for `patch-review` and `diff-panel`, which register a moment later.
loadPatchReview();
