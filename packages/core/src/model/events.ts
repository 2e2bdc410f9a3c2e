import type { Answer, Ask } from './asks.js';
import type {
  Conversation,
  Feedback,
  FinishReason,
  Message,
  NewMessage,
  Outcome,
  Prompt,
  RunError,
  SessionInfo,
  Usage,
} from './conversation.js';
import type {
  Attachment,
  CustomData,
  Native,
  Notice,
  Plan,
  Source,
  TextKind,
  ToolDetails,
  ToolPart,
} from './parts.js';
import type { Patch } from './patches.js';

/** What a host adds to each event. A runner can leave all of it out. */
export interface Stamp {
  readonly epoch?: number;
  readonly seq?: number;
  /** Milliseconds since 1970. */
  readonly time?: number;
  /** Events of any run but the current one are ignored. */
  readonly runId?: string;
}

export type RunEvent =
  /** `parentId` is the message to reply to, when that is not the last one. */
  | { type: 'run.started'; parentId?: string | null }
  /** `crashed` says that the host died during the run, and is ending it after the fact. */
  | { type: 'run.ended'; outcome: Outcome; error?: RunError; crashed?: boolean };

/** `message.start` and `message.end` bracket one model call. All calls of a run share one reply. */
export type MessageEvent =
  | { type: 'message.start'; model?: string }
  /** Sets facts about the reply as a whole. It takes `messageId` as its id, unless that is taken. */
  | { type: 'message.update'; model?: string; messageId?: string }
  | { type: 'message.end'; finishReason?: FinishReason }
  /** Adds to the reply's totals. */
  | ({ type: 'usage' } & Usage);

export type TextEvent =
  /**
   * Appends to the open part of this kind and `partId`, or opens one. A part with a `partId` stays
   * open until `part.end`; one without ends when something else begins.
   */
  | { type: 'message.delta'; kind: TextKind; delta: string; partId?: string }
  | { type: 'part.end'; partId?: string }
  /** Rewrites the latest part with this `partId`, or adds it. */
  | { type: 'part.replace'; partId?: string; kind?: TextKind; text?: string }
  /**
   * Removes parts by `partId`, `callId` or `planId`, or all from the index `from` on. With neither,
   * it removes those of this model call.
   */
  | { type: 'part.retract'; ids?: readonly string[]; from?: number };

/** Each event after `tool.start` goes to the latest call with its `callId`. */
export type ToolEvent = { callId: string } & (
  | ({ type: 'tool.start' } & ToolDetails)
  | { type: 'tool.input'; delta: string }
  /** The input is complete. Without `input`, the fragments are read as JSON. */
  | { type: 'tool.ready'; input?: unknown }
  /** Changes details, or shows a preliminary output. */
  | ({
      type: 'tool.update';
      input?: unknown;
      output?: unknown;
      stored?: ToolPart['stored'];
    } & Partial<ToolDetails>)
  | { type: 'tool.output'; delta: string }
  /** Without a `state`, the call failed if there is an `error` and is done otherwise. */
  | {
      type: 'tool.end';
      state?: 'done' | 'failed' | 'denied' | 'interrupted';
      output?: unknown;
      error?: string;
      /** A hub adds these two when it keeps the result apart. See `ToolPart`. */
      stored?: ToolPart['stored'];
      liveOutput?: string;
    }
);

export type AsideEvent =
  /** `markBack` says where its claim ends: so many UTF-16 code units before the end of the text so far. */
  | ({ type: 'source'; markBack?: number } & Source)
  | ({ type: 'file' } & Attachment)
  /** Replaces the reply's plan with the same `planId`. */
  | ({ type: 'plan' } & Plan)
  | ({ type: 'notice' } & Notice)
  /** A transient one reaches listeners, and is not kept in the conversation. */
  | ({ type: 'custom'; transient?: boolean } & CustomData);

/** What a run writes into its reply. */
export type OutputEvent = (MessageEvent | TextEvent | ToolEvent | AsideEvent) & {
  /** Set on a sub-agent's events: the tool call that runs it. */
  parentCallId?: string;
  /** Merged into the part or message that the event is about. */
  native?: Native;
};

export type AskEvent =
  { type: 'ask.opened'; ask: Ask } | { type: 'ask.answered'; askId: string; answer: Answer };

export type SessionEvent =
  /** Takes the queued prompt with the same id off the queue. During a run, it splits the reply. */
  | { type: 'message.added'; message: NewMessage }
  | { type: 'feedback.updated'; messageId: string; feedback: Feedback | null }
  /** Adds a prompt to the queue, or changes the one with its id. */
  | { type: 'queue.put'; prompt: Prompt }
  | { type: 'queue.removed'; promptId: string }
  | { type: 'queue.paused'; paused: boolean }
  | { type: 'branch.selected'; messageId: string }
  | { type: 'patch.updated'; patch: Patch }
  /** Replaces what the user has unticked in a patch, or their comments on it. */
  | { type: 'patch.marked'; patchId: string; marks: Pick<Patch, 'leftOut' | 'comments'> }
  | { type: 'session.updated'; info: SessionInfo }
  /** Messages from just before the first one held, with the branches that leave them. */
  | {
      type: 'history.page';
      messages: readonly Message[];
      shelved?: readonly Message[];
      hasOlder: boolean;
      /**
       * It is a page of omitted steps. Its one message has only the parts that come before the one
       * that this leads to, and they take the place of what is held there.
       */
      path?: readonly string[];
    }
  | { type: 'snapshot'; conversation: Conversation };

/** Plain JSON: the one vocabulary of runners, hosts, the daemon's socket and its stored log. */
export type AgentEvent = Readonly<(RunEvent | OutputEvent | AskEvent | SessionEvent) & Stamp>;

export type EventOf<Type extends AgentEvent['type']> = Extract<AgentEvent, { type: Type }>;
