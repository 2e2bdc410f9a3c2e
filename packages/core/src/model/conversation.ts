import type { Ask } from './asks.js';
import type { Attachment, Native, Part } from './parts.js';
import type { Patch } from './patches.js';

/** A position in a session's events. The epoch grows when the session restarts or changes owner. */
export interface Cursor {
  readonly epoch: number;
  readonly seq: number;
}

export type Outcome = 'done' | 'interrupted' | 'failed';

export interface RunError {
  readonly message: string;
  /** The cause for programs, such as `empty`, `cut-off`, `storage` or a provider's own code. */
  readonly code?: string;
}

/** Why a model call ended. `length` is the token limit; `refusal` includes content filters. */
export type FinishReason = 'stop' | 'tool-calls' | 'length' | 'refusal' | 'other';

export interface Usage {
  /** All input, cached input included. */
  readonly inputTokens?: number;
  readonly cachedInputTokens?: number;
  /** The input that was written to the cache, which costs more than other input. */
  readonly cacheWriteTokens?: number;
  /** All output, reasoning included. */
  readonly outputTokens?: number;
  readonly reasoningTokens?: number;
  readonly cost?: { readonly amount: number; readonly currency: string };
}

export type Metadata = Readonly<Record<string, unknown>>;

/** What the user thought of a message. */
export interface Feedback {
  readonly rating: 'up' | 'down';
  readonly comment?: string;
}

/** A prompt, or all that one run replied. */
export interface Message {
  readonly id: string;
  readonly parentId: string | null;
  /** Its place among the messages with the same parent. Absent for the first. */
  readonly version?: number;
  readonly role: 'user' | 'assistant' | 'system';
  readonly parts: readonly Part[];
  readonly createdAt?: number;
  readonly endedAt?: number;
  /** How a reply ended. Absent while it is live, and in history that did not record it. */
  readonly outcome?: Outcome;
  readonly error?: RunError;
  readonly finishReason?: FinishReason;
  readonly model?: string;
  readonly usage?: Usage;
  /** The application's own fields, from the prompt. */
  readonly metadata?: Metadata;
  readonly feedback?: Feedback;
  readonly native?: Native;
}

/** A message that follows the one before it unless it names another parent. */
export type NewMessage = Omit<Message, 'parentId'> & { readonly parentId?: string | null };

/** What the user sends. Its id becomes the message's id, and makes sending it again harmless. */
export interface Prompt {
  readonly id: string;
  readonly text: string;
  readonly files?: readonly Attachment[];
  /** The message that this is an edit of. The earlier version stays, as a branch. */
  readonly replaces?: string;
  /** During a run, offers it to the runner at its next step. Until it is taken, it is queued. */
  readonly steer?: boolean;
  /** In the queue: it waits, and so do those behind it, as while it is being edited. */
  readonly held?: boolean;
  /** Any JSON of the application's own, such as `mentions`. It is kept on the message. */
  readonly metadata?: Metadata;
}

export interface Run {
  readonly id: string;
  readonly startedAt?: number;
}

/** A prompt that a session sends itself again and again, with nobody watching. */
export interface Loop {
  /** Counts from 1 within the host, so that a person can type it. */
  readonly number: number;
  readonly prompt: string;
  /** The pause between the end of one iteration and the start of the next. */
  readonly intervalMs: number;
  /** How many iterations it may run, and how many it has begun. */
  readonly budget: number;
  readonly iterations: number;
  readonly state: 'running' | 'suspended' | 'finished' | 'killed';
  /** Messages to add to the next iteration. */
  readonly injected: readonly string[];
  /** What went wrong last, until an iteration succeeds or the loop is resumed. */
  readonly problem?: string;
  /** How many iterations in a row have failed. */
  readonly failures?: number;
}

/** A stored loop as it stands when its host starts again. Nothing spends until the user says so. */
export function loopAfterRestart(loop: Loop): Loop {
  const isSpent = loop.iterations >= loop.budget;
  if (loop.state !== 'running' && !(loop.state === 'suspended' && isSpent)) return loop;
  const problem = 'Cut off: the host stopped while the loop was running.';
  return { ...loop, state: isSpent ? 'finished' : 'suspended', problem };
}

/** One entry of a picker. */
export interface Choice {
  readonly value: string;
  /** Its name for people. Without one, views show the value. */
  readonly label?: string;
  readonly description?: string;
  /** The heading that it is listed under. */
  readonly group?: string;
}

/** Something that the user can choose for a session, such as its mode or its reasoning effort. */
export interface SessionSetting {
  readonly id: string;
  readonly label: string;
  readonly description?: string;
  /** It matters enough to be always in view, as a mode that skips approvals does. */
  readonly prominent?: boolean;
  readonly value: string;
  readonly choices: readonly Choice[];
}

/** Facts about the session as a whole. An update replaces the fields that it names. */
export interface SessionInfo {
  readonly title?: string;
  readonly agent?: string;
  /** The agent's colour, as CSS. */
  readonly accent?: string;
  readonly model?: string;
  /** The values that `model` can be given, with `session.update`. Views offer them in a picker. */
  readonly models?: readonly Choice[];
  /** What else can be chosen, with `setting.choose`. */
  readonly settings?: readonly SessionSetting[];
  /** The folder that the session's tools and patches work in. */
  readonly workspace?: string;
  readonly loop?: Loop;
  /** A line or two that an empty conversation shows. */
  readonly greeting?: string;
  /** Prompts that an empty conversation offers. */
  readonly suggestions?: readonly string[];
  /** The agent's own slash commands, named without the slash. */
  readonly commands?: readonly { readonly name: string; readonly description?: string }[];
  /** How full the model's context is, in tokens. */
  readonly context?: { readonly used: number; readonly size: number };
  /** Who has spoken to the agent here, sorted. Only a host that tells its users apart gives it. */
  readonly users?: readonly string[];
  /** Patches are applied without review. */
  readonly allowAllPatches?: boolean;
  /** State that the backend shares with the page, which changes it with `setState`. */
  readonly state?: unknown;
}

/** All that a view needs. It is immutable plain JSON, and what did not change keeps its reference. */
export interface Conversation {
  /** The settled messages of the branch that is shown, oldest first. */
  readonly messages: readonly Message[];
  /** The reply being written. It is held apart, so that a delta never copies `messages`. */
  readonly live: Message | null;
  readonly run: Run | null;
  /** The messages of all other branches. */
  readonly shelved: readonly Message[];
  /** The host has messages from before the first one here. */
  readonly hasOlder: boolean;
  readonly asks: readonly Ask[];
  readonly queue: readonly Prompt[];
  readonly queuePaused: boolean;
  readonly patches: readonly Patch[];
  readonly info: SessionInfo;
  readonly cursor: Cursor | null;
}

export const emptyConversation: Conversation = {
  messages: [],
  live: null,
  run: null,
  shelved: [],
  hasOlder: false,
  asks: [],
  queue: [],
  queuePaused: false,
  patches: [],
  info: {},
  cursor: null,
};

/** Whether an event at `position` has been applied to a state that stands at `cursor`. */
export function hasSeen(cursor: Cursor | null, position: Cursor): boolean {
  if (!cursor) return false;
  return position.epoch === cursor.epoch
    ? position.seq <= cursor.seq
    : position.epoch < cursor.epoch;
}
