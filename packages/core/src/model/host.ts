import type { Observable, ObservableInput } from 'rxjs';
import type { Answer, Ask } from './asks.js';
import type { Command } from './commands.js';
import type { Message, Prompt, SessionInfo } from './conversation.js';
import type { AgentEvent } from './events.js';
import type { ContextEntry, ToolDefinition } from './page.js';
import type { ReadStored } from './references.js';

/** Something that was wrong with a stream or a listener, and that did not end the run. */
export interface Diagnostic {
  /** Such as `unknown-event`, `malformed-event`, `listener-threw` or `storage`. */
  readonly code: string;
  readonly message: string;
  /** The line of the stream, counted from 1. */
  readonly line?: number;
  readonly detail?: unknown;
}

/** What a host can honour. Views show a control only when its capability is true. */
export interface Capabilities {
  readonly stop?: boolean;
  /** Editing and removing queued prompts. */
  readonly queue?: boolean;
  /** Regenerating, editing a sent message, and switching between versions. */
  readonly branches?: boolean;
  readonly attachments?: boolean;
  /**
   * The media types of the attachments that it can read, such as `image/png` or `image/*`.
   * `text/*` stands for any file whose content is text. Without this, it takes any kind.
   */
  readonly fileTypes?: readonly string[];
  /** Applying and undoing patches. */
  readonly patches?: boolean;
  /** Keeping a patch's choice of hunks and its comments: `patch.choose` and `patch.comment`. */
  readonly patchMarks?: boolean;
  /** Giving a queued prompt to the running agent. An engine turns it on once a runner looks for one. */
  readonly steer?: boolean;
}

export interface HostStatus {
  /** `offline` is retrying by itself; `closed` is final. */
  readonly connection: 'connecting' | 'online' | 'offline' | 'closed';
  readonly capabilities: Capabilities;
  /** Something the user should know, such as why it is closed or that nothing is being saved. */
  readonly problem?: string;
  /** A large prompt that is on its way, with the share that has gone, from 0 to 1. */
  readonly upload?: { readonly promptId: string; readonly share: number };
}

/** One session, wherever it runs: events out, commands in. */
export interface Host {
  /** Gives each subscriber a `snapshot`, and then what happens next. */
  readonly events: Observable<AgentEvent>;
  /** Gives each subscriber the current status, and then each change. */
  readonly status: Observable<HostStatus>;
  readonly diagnostics: Observable<Diagnostic>;
  /** Resolves once the command is accepted and recorded. A refusal is a `CommandError`. */
  dispatch(command: Command): Promise<void>;
  /** A host whose events may carry references has this. */
  readonly readStored?: ReadStored;
  /** Lets go of the session. A run that lives elsewhere, as in a daemon, goes on. */
  close(): void;
}

export interface Decision {
  readonly ask: Ask;
  readonly answer: Answer;
}

export interface RunRequest {
  readonly sessionId: string;
  readonly runId: string;
  /** The branch to reply to, oldest first. */
  readonly messages: readonly Message[];
  readonly trigger: 'send' | 'regenerate' | 'resume';
  /** The reply that a regeneration replaces. */
  readonly replaces?: Message;
  readonly info: SessionInfo;
  /** What the page provides, and the tools that it offers. Read them anew for each request. */
  readonly context?: readonly ContextEntry[];
  readonly tools?: readonly ToolDefinition[];
  /**
   * With the trigger `resume`: the run was waiting when its page was reloaded, and has now had
   * these answers. `context.reply()` is what it had said.
   */
  readonly decisions?: readonly Decision[];
}

/** What an application adds to one HTTP request. */
export interface RequestExtras {
  readonly headers?: Readonly<Record<string, string>>;
  /** Merged into the JSON body. */
  readonly body?: Readonly<Record<string, unknown>>;
}

export type PrepareRequest = (
  request: RunRequest,
) => RequestExtras | undefined | Promise<RequestExtras | undefined>;

export interface RunContext {
  /** Aborted when the run ends by any route. After a stop, its reason is named `AbortError`. */
  readonly signal: AbortSignal;
  /** Waits for the user or the page. It rejects if the run ends first. */
  ask(ask: Ask): Promise<Answer>;
  /** Resolves once all events so far are stored. Await it before acting on the world. */
  recorded(): Promise<void>;
  /** The reply so far, for a run that sends it back in a follow-up request. */
  reply(): Message | null;
  report(diagnostic: Diagnostic): void;
  /** The session's hook, for a runner to call before each request that it makes. */
  readonly prepareRequest?: PrepareRequest;
  /** An engine always gives these two. A context that was written by hand may lack them. */
  readonly takeSteering?: LiveRunContext['takeSteering'];
  readonly takeState?: LiveRunContext['takeState'];
}

/** The context that an engine gives its runner. */
export interface LiveRunContext extends RunContext {
  /**
   * Moves the prompts that the user has sent to steer from the queue into the conversation, and
   * returns them. The reply goes on beneath them. While a call or an ask is open, it takes none.
   */
  readonly takeSteering: () => Prompt[];
  /** `info.state` with the user's edits since the run began. The runner's next state counts as a change to this. */
  readonly takeState: () => unknown;
}

/**
 * Produces one run. It ends as done by completing, as failed by throwing, or with any outcome by
 * emitting `run.ended`. An async generator is a runner.
 */
export type Runner = (request: RunRequest, context: RunContext) => ObservableInput<AgentEvent>;

/** A runner that only an engine calls, and that can count on all of its context. */
export type LiveRunner = (
  request: RunRequest,
  context: LiveRunContext,
) => ObservableInput<AgentEvent>;
