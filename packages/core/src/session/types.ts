import type { InteropObservable, Observable } from 'rxjs';
import type { Answer } from '../model/asks.js';
import type { Command } from '../model/commands.js';
import type {
  Conversation,
  Message,
  NewMessage,
  Prompt,
  SessionInfo,
} from '../model/conversation.js';
import type { AgentEvent } from '../model/events.js';
import type {
  Capabilities,
  Diagnostic,
  Host,
  HostStatus,
  PrepareRequest,
  Runner,
} from '../model/host.js';
import type { ToolDefinition } from '../model/page.js';
import type { ReadStored } from '../model/references.js';

/** A prompt that the host has not accepted yet. With an error, it was refused. */
export interface UnsentPrompt {
  readonly prompt: Prompt;
  readonly error?: string;
}

export interface SessionState extends HostStatus {
  readonly conversation: Conversation;
  readonly unsent: readonly UnsentPrompt[];
  /** Stop was pressed, and the host has yet to confirm it. */
  readonly stopping: boolean;
}

/** A tool that runs in the page. What it returns, or throws, goes back to the agent. */
export type ClientTool = (input: unknown, context: { signal: AbortSignal }) => unknown;

/** Something for the agent to know. A function as `value` is called anew for each request. */
export interface ContextSource {
  readonly description: string;
  readonly value: unknown;
}

/** A tool that the page both offers to the model and runs. Nothing checks its input but itself. */
export interface PageTool<Input = never> extends ToolDefinition {
  run(input: Input, context: { signal: AbortSignal }): unknown;
}

/** A tool that the page offers and does not run. Its call waits for the user, as in a tool's card. */
export interface UserTool extends ToolDefinition {
  readonly waitsForUser: true;
}

interface CommonOptions {
  readonly id?: string;
  /** The least time between paints, in milliseconds. By default there is one paint a frame. */
  readonly throttle?: number;
  readonly tools?: Readonly<Record<string, ClientTool>>;
  /** Called with the reply when a run ends, whatever its outcome. */
  readonly onFinish?: (reply: Message, conversation: Conversation) => void;
}

interface RunnerOptions<Run> {
  /** Runs here, in a turn engine of the session's own. */
  readonly runner: Run;
  /** Saved history to start from. */
  readonly messages?: readonly NewMessage[];
  readonly info?: SessionInfo;
  readonly capabilities?: Capabilities;
  readonly prepareRequest?: PrepareRequest;
}

interface HostOptions {
  /** A session that runs elsewhere, such as in a daemon or a worker. */
  readonly host: Host;
}

export type SessionOptions<Run = Runner> = CommonOptions & (RunnerOptions<Run> | HostOptions);

export type StateListener = ((state: SessionState) => void) | { next?(state: SessionState): void };

/** Call it, or its `unsubscribe`, to stop listening. */
export type Unsubscribe = (() => void) & { unsubscribe(): void };

/** A conversation for views: state out, paced for painting, and commands in. */
export interface Session {
  readonly id: string;
  /** Always current, even between paints. */
  readonly state: SessionState;
  /** The host's events as they arrive, unpaced. */
  readonly events: Observable<AgentEvent>;
  readonly diagnostics: Observable<Diagnostic>;
  /** Calls the listener now and at each paint. One that throws harms only itself. */
  subscribe(listener: StateListener): Unsubscribe;
  /**
   * Sends a prompt, or queues it during a run. It never rejects: a refused prompt stays in
   * `state.unsent` with the reason, and the result is false. Pass that prompt here to try again.
   */
  send(prompt: string | (Omit<Prompt, 'id'> & { id?: string })): Promise<boolean>;
  /** Forgets a prompt that was refused. */
  discard(promptId: string): void;
  stop(): Promise<void>;
  answer(askId: string, answer: Answer): Promise<void>;
  /** Sends any other command. It rejects with the host's reason for refusing. */
  dispatch(command: Command): Promise<void>;
  /** Fetches a file or a tool's output that the conversation holds only a reference to. */
  readonly readStored?: ReadStored;
  /** Closes the host too. */
  close(): void;
}

/** What `createSession` returns. Views need only a `Session`, which is easier to write oneself. */
export interface LiveSession extends Session, InteropObservable<SessionState> {
  /** The state now and at each paint. It completes when the session is closed. */
  readonly state$: Observable<SessionState>;
  /**
   * Changes `info.state`, at once for this page, and the next request carries it. Give a new value,
   * and leave the old one as it is. It rejects, and takes the change back, if the host refuses.
   */
  setState(next: unknown): Promise<void>;
  /** Adds to `request.context`, until the returned function is called. */
  provide(source: ContextSource): () => void;
  /** Adds to `request.tools` and runs its calls, until the returned function is called. */
  addTool<Input = Record<string, unknown>>(tool: PageTool<Input> | UserTool): () => void;
}
