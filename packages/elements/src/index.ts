export { AgentChat } from './components/agent-chat/agent-chat.js';
export { AgentDock } from './components/agent-dock/agent-dock.js';
export { AgentSession } from './components/agent-session/agent-session.js';
export { ApprovalCard } from './components/approval-card/approval-card.js';
export { ChatMessage } from './components/chat-message/chat-message.js';
export { ChatTranscript } from './components/chat-transcript/chat-transcript.js';
export { CodeBlock } from './components/code-block/code-block.js';
export { ContextMeter } from './components/context-meter/context-meter.js';
export { DiffPanel } from './components/diff-panel/diff-panel.js';
export { FormCard } from './components/form-card/form-card.js';
export { McpApp } from './components/mcp-app/mcp-app.js';
export { PatchReview } from './components/patch-review/patch-review.js';
export { PromptComposer } from './components/prompt-composer/prompt-composer.js';
export { PromptQueue } from './components/prompt-queue/prompt-queue.js';
export { SessionList, type SessionAction } from './components/session-list/session-list.js';
export { SessionSettings } from './components/session-settings/session-settings.js';
export { StopButton } from './components/stop-button/stop-button.js';
export { StreamMessage } from './components/stream-message/stream-message.js';
export { ThinkingStrip, type ThinkingMode } from './components/thinking-strip/thinking-strip.js';
export { ToolActivity } from './components/tool-activity/tool-activity.js';
export { ToolRow } from './components/tool-row/tool-row.js';
export { TurnStatus } from './components/turn-status/turn-status.js';

export { approvalsOf, isWorking } from './controllers/run-state.js';
export { sessionContext } from './controllers/session-context.js';
export {
  SessionController,
  type SessionControllerOptions,
} from './controllers/session-controller.js';
export { claimEscape } from './controls/keys.js';
export { saveFile } from './controls/save-file.js';
export { loadLate } from './load-late.js';
export { proseOf } from './parts/prose.js';

export type { Participant, Participants, Variant } from './components/assistant/variant.js';
export type { MessageAction, MessageActions } from './components/chat-message/actions.js';
export type {
  Renderer,
  RendererHandle,
  Renderers,
  ToolRenderer,
  ToolRendererContext,
} from './parts/renderers.js';
export type { Upload, UploadContext } from './components/prompt-composer/attachments.js';
export type { Mention, MentionSource } from './components/prompt-composer/mention-list.js';
export type { McpAppClient, McpResult } from './components/mcp-app/client.js';
export type { SlashCommand } from './components/prompt-composer/completions.js';
export {
  AnswerEvent,
  CommandEvent,
  DisclosureEvent,
  ExcludeEvent,
  FeedbackEvent,
  type IntentEvent,
  LinkEvent,
  PauseEvent,
  ReturnEvent,
  SendEvent,
  SessionEvent,
  StopEvent,
} from './events.js';
export type { Citation } from './components/stream-message/citation-marks.js';
export type { ToolCall } from './components/tool-row/describe.js';
export type { TurnPhase } from './components/turn-status/status.js';

export {
  allowImagesFrom,
  registerFenceRenderer,
  registerLanguage,
  type Fence,
  type FenceRenderer,
} from '#markdown';
export type { Strings } from './i18n/english.js';
export { registerStrings } from './i18n/register-strings.js';
export { applyTheme, type Theme } from './theme/json-theme.js';
export { keepUnsent, type KeepUnsentOptions } from './keep-unsent.js';
