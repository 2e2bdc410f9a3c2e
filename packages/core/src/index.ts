export type { Answer, ApprovalAsk, ApprovalOption, Ask, FormAsk, ToolAsk } from './model/asks.js';
export { CommandError, type Command } from './model/commands.js';
export { emptyConversation, hasSeen, loopAfterRestart } from './model/conversation.js';
export type {
  Choice,
  Conversation,
  Cursor,
  Feedback,
  FinishReason,
  Loop,
  Message,
  Metadata,
  NewMessage,
  Outcome,
  Prompt,
  Run,
  RunError,
  SessionInfo,
  SessionSetting,
  Usage,
} from './model/conversation.js';
export type * from './model/directory.js';
export type { AgentEvent, EventOf } from './model/events.js';
export type * from './model/host.js';
export type { ContextEntry, PageOffer, ToolDefinition } from './model/page.js';
export { limits } from './model/limits.js';
export type {
  Attachment,
  CustomPart,
  FilePart,
  Native,
  NoticePart,
  OmittedSteps,
  Part,
  PlanPart,
  Source,
  SourceMark,
  SourcePart,
  StepCount,
  StepPart,
  TextKind,
  TextPart,
  ToolDiff,
  ToolKind,
  ToolPart,
  ToolState,
} from './model/parts.js';
export type { Patch, PatchCommand } from './model/patches.js';
export { parseReference } from './model/references.js';
export type { ReadOptions, ReadStored, Reference } from './model/references.js';

export { appendedText } from './reduce/appended-text.js';
export { versionsOf } from './reduce/branches.js';
export { continuesText, isBlankText, passagesOf } from './reduce/passages.js';
export { conversationOf, reduceConversation } from './reduce/conversation.js';
export { latestSteps, reachesOmittedSteps, type Allowance } from './reduce/omitted-steps.js';
export { partsWhere } from './reduce/recent-parts.js';
export { countSteps, omittedFrom, outlastsStep, startOfSteps } from './reduce/steps.js';
export { toConversation } from './reduce/to-conversation.js';
export { addUsage, hasContent } from './reduce/totals.js';

export { isAgentEvent } from './schema/check-event.js';
export { readableBy, wireVersion } from './schema/older-clients.js';
export { parseCommand } from './schema/parse-command.js';

export { createEngine, type Engine, type EngineOptions } from './engine/engine.js';
export { messageOf } from './engine/prompts.js';
export type { Journal, JournalFiles, StampedEvent } from './engine/log.js';

export { paced, type PaceOptions } from './session/paced.js';
export { createSession } from './session/session.js';
export type {
  ClientTool,
  ContextSource,
  LiveSession,
  PageTool,
  Session,
  SessionOptions,
  SessionState,
  UnsentPrompt,
  UserTool,
} from './session/types.js';

export { textDecoderFor, textOfFile } from './bytes.js';
export { describeError } from './errors.js';
export { createId } from './ids.js';
export { storedValueOf } from './stored-value.js';

export { extendEngine } from './engine/extend-engine.js';
export { JoinedEvents, isDelta, joinBursts } from './engine/join-deltas.js';
