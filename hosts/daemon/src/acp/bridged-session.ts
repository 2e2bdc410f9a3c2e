import { setImmediate } from 'node:timers/promises';
import type * as acp from '@agentclientprotocol/sdk';
import { createId, type AgentEvent, type RunContext, type RunRequest } from '#core';
import { createAcpReader, type AcpReader } from '#sources';
import { notAllowed, type AgentProcess, type SessionListener } from './agent-process.js';
import { promptBlocks } from './prompt-blocks.js';

interface Setting {
  readonly cwd: string;
  /** The running agent, which is started if there is none. */
  process(): AgentProcess;
  /** The agent's own id for this session, kept across restarts. */
  loadId(): Promise<string | undefined>;
  saveId(id: string): Promise<void>;
  publish(event: AgentEvent): void;
}

interface Turn {
  readonly context: RunContext;
  emit(event: AgentEvent): void;
}

interface Attachment {
  readonly sessionId: string;
  /** The agent knows nothing of what was said before. */
  isFresh: boolean;
}

/** An agent that goes on for this long after Stop is killed. */
const cancelMs = 5000;

/** One of our sessions, as one session of an ACP agent. */
export class BridgedSession implements SessionListener {
  readonly #setting: Setting;
  readonly #reader: AcpReader = createAcpReader((diagnostic) =>
    this.#turn?.context.report(diagnostic),
  );
  #attached: { process: AgentProcess; attachment: Promise<Attachment> } | undefined;
  #stopListening: (() => void) | undefined;
  #turn: Turn | undefined;
  #lastPrompt: Promise<unknown> = Promise.resolve();

  constructor(setting: Setting) {
    this.#setting = setting;
  }

  /** Opens the agent's side early, to learn its commands. A failure is left for the first prompt. */
  prepare(): void {
    this.#attach(this.#setting.process()).catch(() => undefined);
  }

  close(): void {
    this.#stopListening?.();
  }

  /** A prompt waits for the one before, whose last updates would otherwise land in this run. */
  run(request: RunRequest, turn: Turn): Promise<void> {
    const done = this.#lastPrompt.then(async () => {
      turn.context.signal.throwIfAborted();
      const process = this.#setting.process();
      await this.#prompt(process, request, turn).catch(async (error: unknown) => {
        throw await process.explain(error);
      });
    });
    this.#lastPrompt = done.catch(() => undefined);
    return done;
  }

  onUpdate(params: acp.SessionNotification): void {
    for (const event of this.#reader.update(params)) {
      // Output outside a turn is the replay of a loaded session, which we have stored already.
      if (event.type === 'session.updated') this.#setting.publish(event);
      else this.#turn?.emit(event);
    }
  }

  async onPermission(params: acp.RequestPermissionRequest): Promise<acp.RequestPermissionResponse> {
    // The SDK hands over notifications a little later than requests, and the call must come first.
    await setImmediate();
    const turn = this.#turn;
    if (!turn) return notAllowed;
    const { events, ask } = this.#reader.permission(createId(), params);
    events.forEach((event) => turn.emit(event));
    const answer = await turn.context.ask(ask).catch(() => undefined);
    return answer?.optionId === undefined
      ? notAllowed
      : { outcome: { outcome: 'selected', optionId: answer.optionId } };
  }

  async #prompt(process: AgentProcess, { messages }: RunRequest, turn: Turn): Promise<void> {
    const { signal } = turn.context;
    const attachment = await this.#attach(process);
    const { sessionId } = attachment;
    const prompt = promptBlocks(
      messages.at(-1),
      (await process.ready).agentCapabilities?.promptCapabilities,
    );
    if (attachment.isFresh) {
      if (await this.#setting.loadId()) {
        const text =
          'The agent could not load this session, so it does not know the earlier messages.';
        turn.emit({ type: 'notice', level: 'warning', text });
      }
      await this.#setting.saveId(sessionId);
      attachment.isFresh = false;
    }
    if (signal.aborted) return;

    let patience: NodeJS.Timeout | undefined;
    const cancel = (): void => {
      process.agent.notify('session/cancel', { sessionId }).catch(() => undefined);
      patience = setTimeout(() => process.kill('it did not stop when told to'), cancelMs);
    };
    signal.addEventListener('abort', cancel);
    this.#turn = turn;
    let stopReason: string | undefined;
    try {
      ({ stopReason } = await process.agent.request('session/prompt', { sessionId, prompt }));
    } finally {
      signal.removeEventListener('abort', cancel);
      clearTimeout(patience);
      await setImmediate();
      this.#turn = undefined;
      const ending = this.#reader.stop(stopReason ?? 'cancelled');
      if (stopReason) ending.forEach((event) => turn.emit(event));
    }
  }

  #attach(process: AgentProcess): Promise<Attachment> {
    if (this.#attached?.process !== process) {
      const attached = (this.#attached = { process, attachment: this.#open(process) });
      attached.attachment.catch(() => this.#attached === attached && (this.#attached = undefined));
    }
    return this.#attached.attachment;
  }

  async #open(process: AgentProcess): Promise<Attachment> {
    const { agentCapabilities, agentInfo } = await process.ready;
    const agent = agentInfo?.title ?? agentInfo?.name;
    if (agent) this.#setting.publish({ type: 'session.updated', info: { agent } });
    const place: acp.NewSessionRequest = { cwd: this.#setting.cwd, mcpServers: [] };
    const stored = await this.#setting.loadId();
    if (stored && agentCapabilities?.loadSession) {
      this.#stopListening = process.listen(stored, this);
      const isLoaded = await process.agent
        .request('session/load', { ...place, sessionId: stored })
        .then(
          () => true,
          () => false,
        );
      await setImmediate();
      if (isLoaded) return { sessionId: stored, isFresh: false };
      this.#stopListening();
    }
    const { sessionId } = await process.agent.request('session/new', place);
    this.#stopListening = process.listen(sessionId, this);
    return { sessionId, isFresh: true };
  }
}
