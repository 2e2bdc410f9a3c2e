import { setImmediate, setTimeout as delay } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import * as acp from '@agentclientprotocol/sdk';
import {
  CommandError,
  createId,
  hasContent,
  type AgentEvent,
  type RunContext,
  type RunRequest,
  type SessionInfo,
} from '#core';
import { createAcpReader, type AcpChoice, type AcpSessionReader } from '#sources';
import {
  notAllowed,
  withoutKeys,
  type AgentProcess,
  type SessionListener,
} from './agent-process.js';
import { describeChanges, restoreChoices } from './choices.js';
import { needsLogin, reasonOf } from './failures.js';
import { promptBlocks } from './prompt-blocks.js';

interface Setting {
  readonly cwd: string;
  /** The running agent, which is started if there is none. */
  process(): AgentProcess;
  /** The agent's own id for this session, kept across restarts. */
  loadId(): Promise<string | undefined>;
  saveId(id: string): Promise<void>;
  info(): SessionInfo;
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
/** Prompts wait behind a choice for this long at most. An answer that comes later still counts. */
const chooseMs = 30_000;
const mostHeldNotices = 10;

/** One of our sessions, as one session of an ACP agent. */
export class BridgedSession implements SessionListener {
  readonly #setting: Setting;
  #reader = this.#createReader();
  #attached: { process: AgentProcess; attachment: Promise<Attachment> } | undefined;
  #stopListening: (() => void) | undefined;
  #turn: Turn | undefined;
  #lastPrompt: Promise<unknown> = Promise.resolve();
  #lastChoice: Promise<unknown> = Promise.resolve();
  /** Until the stored choices are made again, what the agent says of its own must not replace them. */
  #phase: 'loading' | 'restoring' | 'open' = 'open';
  /** Notices from between turns, which the next reply shows. */
  #held: AgentEvent[] = [];

  constructor(setting: Setting) {
    this.#setting = setting;
  }

  /** Opens the agent's side early, to learn what it offers. A failure is left for the first prompt. */
  prepare(): void {
    this.#attach(this.#setting.process()).catch(() => undefined);
  }

  close(): void {
    this.#stopListening?.();
  }

  /** A prompt waits for the one before, whose last updates would otherwise land in this run. */
  run(request: RunRequest, turn: Turn): Promise<void> {
    const done = this.#lastPrompt.then(async () => {
      await this.#lastChoice;
      turn.context.signal.throwIfAborted();
      const process = this.#setting.process();
      await this.#prompt(process, request, turn).catch(async (error: unknown) => {
        throw await process.explain(error);
      });
    });
    this.#lastPrompt = done.catch(() => undefined);
    return done;
  }

  /** Resolves once the agent has taken the choice, which it may do during a run. */
  choose(choice: AcpChoice): Promise<void> {
    const done = this.#lastChoice.then(async () => {
      const process = this.#setting.process();
      const refusal = await this.#attach(process)
        .then(({ sessionId }) => this.#choose(process, sessionId, choice))
        .catch(async (error: unknown) => (await process.explain(error)).message);
      if (refusal !== undefined) throw new CommandError('refused', refusal);
    });
    this.#lastChoice = done.catch(() => undefined);
    return done;
  }

  onUpdate(params: acp.SessionNotification): void {
    this.#pass(this.#reader.update(params));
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

  #createReader(): AcpSessionReader {
    return createAcpReader((diagnostic) => this.#turn?.context.report(diagnostic));
  }

  #pass(events: readonly AgentEvent[]): void {
    for (const event of events) {
      if (event.type === 'session.updated') {
        const { commands, context } = event.info;
        this.#describe(this.#phase === 'open' ? event.info : { commands, context });
      } else if (this.#turn) {
        this.#turn.emit(event);
      } else if (event.type === 'notice' && this.#phase !== 'loading') {
        // Any other output outside a turn is the replay of a loaded session, which is stored already.
        this.#held = [...this.#held, event].slice(-mostHeldNotices);
      }
    }
  }

  /** Publishes only what changed, since agents repeat all their options with each change. */
  #describe(info: SessionInfo): void {
    const current = this.#setting.info();
    const changes = Object.entries(info).filter(
      ([field, value]) =>
        value !== undefined && !isDeepStrictEqual(value, current[field as keyof SessionInfo]),
    );
    if (changes.length > 0)
      this.#setting.publish({ type: 'session.updated', info: Object.fromEntries(changes) });
  }

  /** Gives the agent's reason if it refuses. It rejects if the agent is gone or logged out. */
  async #choose(
    process: AgentProcess,
    sessionId: string,
    choice: AcpChoice,
  ): Promise<string | undefined> {
    const request = this.#reader.requestFor(choice);
    if (!request) return 'The agent has no such setting.';
    const answered = process.agent.request(request.method, { ...request.params, sessionId }).then(
      (result) => void this.#pass(this.#reader.chosen(choice, result)),
      (error: unknown) => {
        if (!(error instanceof acp.RequestError) || needsLogin(error)) throw error;
        return withoutKeys(`The agent refused: ${reasonOf(error)}`);
      },
    );
    const silence = `The agent did not answer within ${chooseMs / 1000} s.`;
    return Promise.race([answered, delay(chooseMs, silence, { ref: false })]);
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
    this.#held.splice(0).forEach((notice) => turn.emit(notice));

    let patience: NodeJS.Timeout | undefined;
    const cancel = (): void => {
      process.agent.notify('session/cancel', { sessionId }).catch(() => undefined);
      patience = setTimeout(() => process.kill('it did not stop when told to'), cancelMs);
    };
    signal.addEventListener('abort', cancel);
    this.#turn = turn;
    const before = this.#reader.offer;
    let result: acp.PromptResponse;
    try {
      result = await process.agent.request('session/prompt', { sessionId, prompt });
    } finally {
      signal.removeEventListener('abort', cancel);
      clearTimeout(patience);
      await setImmediate();
      this.#turn = undefined;
    }
    const reply = turn.context.reply();
    const isCommand = prompt.some((block) => block.type === 'text' && block.text.startsWith('/'));
    // A command such as Codex's /plan says nothing, and a run with no content would count as failed.
    if (isCommand && reply && !hasContent(reply) && result.stopReason === 'end_turn')
      turn.emit({ type: 'notice', text: describeChanges(before, this.#reader.offer) || 'Done.' });
    const ending = [...this.#reader.result(result), ...this.#reader.stop(result.stopReason)];
    ending.forEach((event) => turn.emit(event));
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
    this.#describe({ agent: agentInfo?.title ?? agentInfo?.name });
    this.#reader = this.#createReader();
    const place: acp.NewSessionRequest = { cwd: this.#setting.cwd, mcpServers: [] };
    const stored = await this.#setting.loadId();
    const isLoaded =
      !!stored && !!agentCapabilities?.loadSession && (await this.#load(process, place, stored));
    this.#phase = 'restoring';
    const sessionId = isLoaded ? stored : await this.#begin(process, place);

    const problems = await restoreChoices(this.#setting.info(), {
      offer: () => this.#reader.offer,
      choose: (choice) => this.#choose(process, sessionId, choice),
    });
    this.#phase = 'open';
    this.#describe(this.#reader.offer);
    this.#pass(problems.map((text) => ({ type: 'notice', level: 'warning', text })));
    return { sessionId, isFresh: !isLoaded };
  }

  /** Returns whether the agent still had the session. */
  async #load(
    process: AgentProcess,
    place: acp.NewSessionRequest,
    sessionId: string,
  ): Promise<boolean> {
    this.#phase = 'loading';
    const stopListening = (this.#stopListening = process.listen(sessionId, this));
    try {
      this.#reader.result(await process.agent.request('session/load', { ...place, sessionId }));
      await setImmediate();
      return true;
    } catch (error) {
      stopListening();
      // After a login the session can still be loaded, so it must not be replaced by a new one.
      if (needsLogin(error)) throw error;
      return false;
    }
  }

  /** Gives the id of a new session. */
  async #begin(process: AgentProcess, place: acp.NewSessionRequest): Promise<string> {
    const result = await process.agent.request('session/new', place);
    this.#reader.result(result);
    this.#stopListening = process.listen(result.sessionId, this);
    return result.sessionId;
  }
}
