'use client';

export {
  AgentChat,
  AgentDock,
  AgentSession,
  ApprovalCard,
  ChatMessage,
  ChatTranscript,
  CodeBlock,
  ContextMeter,
  DiffPanel,
  FormCard,
  McpApp,
  PatchReview,
  PromptComposer,
  PromptQueue,
  SessionList,
  SessionSettings,
  StopButton,
  StreamMessage,
  ThinkingStrip,
  ToolActivity,
  ToolRow,
  TurnStatus,
} from './components.js';
export type {
  DataProps,
  MessageProps,
  ReactRenderers,
  ToolCardProps,
  ToolProps,
} from './portals.js';
export type { ChatHelpers } from './chat-host.js';
export { useAgentContext, useAgentTool, type OfferOptions } from './offers.js';
export {
  useChatSession,
  useSession,
  type SessionSetup,
  type UseSessionOptions,
} from './use-session.js';
