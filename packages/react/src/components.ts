import '#elements/define';
import '#elements/define/context-meter';
import '#elements/define/mcp-app';
import '#elements/define/form-card';
import '#elements/define/session-settings';
import * as kit from '#elements';
import { wrap, type Wrapper } from './wrap.js';

type Intent = 'onSend' | 'onStop' | 'onAnswer' | 'onCommand' | 'onFeedback' | 'onLink';

export const AgentChat: Wrapper<kit.AgentChat, Intent | 'onPause' | 'onSession'> = wrap(
  'agent-chat',
  kit.AgentChat,
);
export const AgentDock: Wrapper<kit.AgentDock, 'onToggle'> = wrap('agent-dock', kit.AgentDock);
export const AgentSession: Wrapper<kit.AgentSession, Intent | 'onPause'> = wrap(
  'agent-session',
  kit.AgentSession,
);
export const ApprovalCard: Wrapper<kit.ApprovalCard, 'onAnswer'> = wrap(
  'approval-card',
  kit.ApprovalCard,
);
export const ChatMessage: Wrapper<
  kit.ChatMessage,
  'onSend' | 'onCommand' | 'onFeedback' | 'onLink'
> = wrap('chat-message', kit.ChatMessage);
export const ChatTranscript: Wrapper<
  kit.ChatTranscript,
  'onSend' | 'onCommand' | 'onFeedback' | 'onLink' | 'onPause'
> = wrap('chat-transcript', kit.ChatTranscript);
export const CodeBlock: Wrapper<kit.CodeBlock> = wrap('code-block', kit.CodeBlock);
export const ContextMeter: Wrapper<kit.ContextMeter> = wrap('context-meter', kit.ContextMeter);
export const DiffPanel: Wrapper<kit.DiffPanel, 'onExclude' | 'onCommand'> = wrap(
  'diff-panel',
  kit.DiffPanel,
);
export const FormCard: Wrapper<kit.FormCard, 'onAnswer'> = wrap('form-card', kit.FormCard);
export const McpApp: Wrapper<kit.McpApp, 'onSend' | 'onLink'> = wrap('mcp-app', kit.McpApp);
export const PatchReview: Wrapper<kit.PatchReview, 'onCommand'> = wrap(
  'patch-review',
  kit.PatchReview,
);
export const PromptComposer: Wrapper<kit.PromptComposer, 'onSend' | 'onStop' | 'onCommand'> = wrap(
  'prompt-composer',
  kit.PromptComposer,
);
export const PromptQueue: Wrapper<kit.PromptQueue, 'onCommand' | 'onReturn'> = wrap(
  'prompt-queue',
  kit.PromptQueue,
);
export const SessionList: Wrapper<kit.SessionList, 'onSession'> = wrap(
  'session-list',
  kit.SessionList,
);
export const SessionSettings: Wrapper<kit.SessionSettings, 'onCommand'> = wrap(
  'session-settings',
  kit.SessionSettings,
);
export const StopButton: Wrapper<kit.StopButton, 'onStop'> = wrap('stop-button', kit.StopButton);
export const StreamMessage: Wrapper<kit.StreamMessage, 'onLink'> = wrap(
  'stream-message',
  kit.StreamMessage,
);
export const ThinkingStrip: Wrapper<kit.ThinkingStrip, 'onToggle'> = wrap(
  'thinking-strip',
  kit.ThinkingStrip,
);
export const ToolActivity: Wrapper<kit.ToolActivity> = wrap('tool-activity', kit.ToolActivity);
export const ToolRow: Wrapper<kit.ToolRow, 'onToggle' | 'onAnswer'> = wrap('tool-row', kit.ToolRow);
export const TurnStatus: Wrapper<kit.TurnStatus> = wrap('turn-status', kit.TurnStatus);
