export { AgentChat } from './agent-chat/agent-chat.js';
export { AgentSession } from './agent-session/agent-session.js';
export { ApprovalCard } from './approval-card/approval-card.js';
export { ChatMessage } from './chat-message/chat-message.js';
export { ChatTranscript } from './chat-transcript/chat-transcript.js';
export { CodeBlock } from './code-block/code-block.js';
export { DiffPanel } from './diff-panel/diff-panel.js';
export { PatchReview } from './patch-review/patch-review.js';
export { PromptComposer } from './prompt-composer/prompt-composer.js';
export { StopButton } from './stop-button/stop-button.js';
export { StreamMessage } from './stream-message/stream-message.js';
export { ThinkingStrip, type ThinkingMode } from './thinking-strip/thinking-strip.js';
export { ToolActivity } from './tool-activity/tool-activity.js';
export { ToolRow } from './tool-row/tool-row.js';
export { TurnStatus } from './turn-status/turn-status.js';

export type { ExcludeEvent } from './diff-panel/events.js';
export type { Renderer, RendererHandle, Renderers } from './parts/renderers.js';
export type { SlashCommand } from './prompt-composer/completions.js';
export type {
  AnswerEvent,
  CommandEvent,
  DisclosureEvent,
  PauseEvent,
  SendEvent,
  StopEvent,
} from './shared/events.js';
export type { ToolCall } from './tool-row/describe.js';
export type { TurnPhase } from './turn-status/status.js';

export { registerLanguage } from '../../markdown/src/index.js';
export {
  registerFenceRenderer,
  type Fence,
  type FenceRenderer,
} from './stream-message/fence-renderers.js';
export { allowImagesFrom } from './stream-message/images.js';
export type { Strings } from './strings/english.js';
export { registerStrings } from './strings/register-strings.js';
export { applyTheme, type Theme } from './theme/json-theme.js';
