import { BehaviorSubject, Subject, type Observable } from 'rxjs';
import { createId } from '../ids.js';
import type { Answer, Ask } from '../model/asks.js';
import { CommandError, type Command } from '../model/commands.js';
import {
  emptyConversation,
  type Conversation,
  type Message,
  type Prompt,
} from '../model/conversation.js';
import type { AgentEvent } from '../model/events.js';
import type {
  Capabilities,
  Diagnostic,
  Host,
  HostStatus,
  LiveRunner,
  PrepareRequest,
  RunRequest,
  Runner,
} from '../model/host.js';
import { limits } from '../model/limits.js';
import { noOffer, type PageOffer } from '../model/page.js';
import type { Part } from '../model/parts.js';
import { findMessage, lastShownBelow } from '../reduce/branches.js';
import { reduceConversation } from '../reduce/conversation.js';
import { defined, put } from '../reduce/objects.js';
import { checkPrompt, checkQueue, parseCommand } from '../schema/parse-command.js';
import { ActiveRun } from './active-run.js';
import { Log, type Journal } from './log.js';
import { mergeState } from './merge-state.js';
import { completeAnswer, messageOf } from './prompts.js';

export interface EngineOptions<Run = Runner> {
  readonly runner: Run;
  /** The session's id, which the runner gets with each request. */
  readonly id?: string;
  /** The state to start from, such as a reduced log. A run still open in it is ended as crashed. */
  readonly conversation?: Conversation;
  readonly journal?: Journal;
  /** The parts of a history that the runner reads, if not all. A hub fetches the files of only those. */
  readonly reads?: (messages: readonly Message[]) => readonly Part[];
  /** Overrides the defaults: everything but patches and steering. */
  readonly capabilities?: Capabilities;
  readonly prepareRequest?: PrepareRequest;
  /** What the page offers, if it is at hand. Otherwise that is what the last command carried. */
  readonly readPage?: () => PageOffer | undefined;
  /** Lets a runner name a reply by `messageId`. Clients of version 1 would not follow that. */
  readonly takesReplyIds?: boolean;
  /**
   * Which open runs of `conversation` go on: those that wait for an answer, or those too that were
   * streaming. The runner is called with the trigger `resume`, once there is nothing left to answer.
   */
  readonly picksUp?: 'waiting' | 'all';
}

/** A host that runs here, with what the program around it needs to add features of its own. */
export interface Engine extends Host {
  readonly conversation: Conversation;
  /** Adds an event that no runner made, such as the outcome of a patch. */
  publish(event: AgentEvent): void;
  /** Resolves once all events so far are stored. */
  recorded(): Promise<void>;
}

/** Makes a host of a runner: the queue, Stop, asks and the life of each run. */
export function createEngine(options: EngineOptions<LiveRunner>): Engine {
  return new TurnEngine(options);
}

class TurnEngine implements Engine {
  readonly events: Observable<AgentEvent>;
  readonly status: BehaviorSubject<HostStatus>;
  readonly diagnostics = new Subject<Diagnostic>();
  readonly #options: EngineOptions<LiveRunner>;
  readonly #sessionId: string;
  readonly #log: Log;
  #run: ActiveRun | undefined;
  #page = noOffer;

  constructor(options: EngineOptions<LiveRunner>) {
    const { runner, reads, journal } = options;
    this.#options = { ...options, runner: journal?.files?.serve(runner, reads) ?? runner };
    this.#sessionId = options.id ?? createId();
    this.#log = new Log(options.conversation ?? emptyConversation, journal);
    this.events = this.#log.events;
    const defaults = { stop: true, queue: true, branches: true, attachments: true };
    const capabilities = { ...defaults, ...options.capabilities };
    this.status = new BehaviorSubject<HostStatus>({ connection: 'online', capabilities });
    this.#recover();
    this.#sendNext();
  }

  get conversation(): Conversation {
    return this.#log.conversation;
  }

  publish(event: AgentEvent): void {
    this.#log.publish(event);
  }

  recorded(): Promise<void> {
    return this.#log.recorded();
  }

  async dispatch(unchecked: Command): Promise<void> {
    if (this.#isClosed) throw new CommandError('closed', 'The session is closed.');
    const command = parseCommand(unchecked);
    if ('page' in command && command.page) this.#page = command.page;
    else if (command.type === 'send') this.#page = noOffer;
    if (command.type === 'stop') {
      // Stop takes effect whether or not it can be stored.
      if (command.runId === undefined || command.runId === this.#run?.id)
        this.#run?.end('interrupted');
    } else if (command.type === 'answer') {
      await this.#answer(command.askId, command.answer);
    } else {
      this.#apply(command);
      await this.recorded();
    }
  }

  close(): void {
    if (this.#isClosed) return;
    this.status.next({ ...this.status.value, connection: 'closed' });
    this.#run?.end('interrupted');
    this.#log.close();
    this.diagnostics.complete();
  }

  get #isClosed(): boolean {
    return this.status.value.connection === 'closed';
  }

  #apply(command: Command): void {
    switch (command.type) {
      case 'send':
        return this.#send(command.prompt);
      case 'ask.claim':
      case 'ask.release':
        return this.#claim(command.askId, command.by, command.type === 'ask.claim');
      case 'feedback': {
        const { messageId, rating, comment } = command;
        this.#requireMessage(messageId);
        const feedback = rating && defined({ rating, comment });
        return this.publish({ type: 'feedback.updated', messageId, feedback });
      }
      case 'regenerate':
        return this.#regenerate(command.messageId);
      case 'resume':
        if (!this.#run) this.#start({ trigger: 'resume' });
        return;
      case 'queue.hold':
        this.#changeQueued(command.promptId, { held: command.held || undefined });
        return this.#sendNext();
      case 'queue.edit': {
        const { promptId, text, keep } = command;
        const files = this.#queued(promptId).files?.filter(
          (_, at, all) => keep?.length !== all.length || keep[at],
        );
        this.#changeQueued(promptId, { text, files, held: undefined });
        return this.#sendNext();
      }
      case 'queue.remove':
        this.publish({ type: 'queue.removed', promptId: this.#queued(command.promptId).id });
        if (this.conversation.queue.length === 0) this.#unpause();
        return this.#sendNext();
      case 'queue.steer':
        return this.#changeQueued(command.promptId, { steer: true });
      case 'queue.resume':
        for (const { id, held } of this.conversation.queue)
          if (held) this.#changeQueued(id, { held: undefined });
        this.#unpause();
        return this.#sendNext();
      case 'branch.select':
        return this.#selectBranch(command.messageId);
      case 'session.update':
        return this.publish({ type: 'session.updated', info: command.info });
      case 'state.set': {
        const current = this.conversation.info.state;
        const { base = current } = command;
        return this.publish({
          type: 'session.updated',
          info: { state: mergeState(base, command.state, current) },
        });
      }
      case 'setting.choose':
        return this.#choose(command.settingId, command.value);
      case 'history.load':
        // An engine's snapshot holds the whole history already.
        return;
      default:
        throw new CommandError('unsupported', `This host cannot do ${command.type}.`);
    }
  }

  async #answer(askId: string, given: Answer): Promise<void> {
    const { ask } = this.#waitingFor(askId);
    const answer = completeAnswer(ask, given);
    if (ask.kind === 'form' && answer.approved) {
      (await import('../schema/check-form.js')).checkForm(ask.schema, answer.output);
    }
    // Another answer, or a Stop, may have come while the check was loading.
    await this.#waitingFor(askId).run.answer(askId, answer);
  }

  #send(prompt: Prompt): void {
    const { conversation } = this;
    const isRepeat =
      conversation.queue.some(({ id }) => id === prompt.id) || findMessage(conversation, prompt.id);
    if (isRepeat) return;
    if (prompt.replaces !== undefined) this.#requireMessage(prompt.replaces);
    if (prompt.files?.length && !this.status.value.capabilities.attachments) {
      throw new CommandError('unsupported', 'This agent does not take attachments.');
    }
    if (conversation.queue.length >= limits.queueLength) {
      throw new CommandError(
        'limit',
        `At most ${limits.queueLength} messages can wait in the queue.`,
      );
    }
    // An edit is another try at what came before the queue, so it does not wait behind that.
    const isBehindOthers = conversation.queue.length > 0 && prompt.replaces === undefined;
    if (this.#run || isBehindOthers) {
      checkQueue([...conversation.queue, prompt]);
      this.publish({ type: 'queue.put', prompt });
    } else {
      this.#start({ trigger: 'send' }, prompt);
    }
  }

  #changeQueued(promptId: string, changes: Partial<Prompt>): void {
    const prompt = defined({ ...this.#queued(promptId), ...changes });
    checkPrompt(prompt);
    if (changes.files) checkQueue(put(this.conversation.queue, prompt));
    this.publish({ type: 'queue.put', prompt });
  }

  /** The event names the branch's end, so that every client and every stored log shows the same one. */
  #selectBranch(id: string): void {
    this.#requireIdle();
    this.#requireMessage(id);
    const { conversation } = this;
    const isShown = conversation.messages.some((message) => message.id === id);
    const messageId = isShown ? id : lastShownBelow(conversation, id);
    this.publish({ type: 'branch.selected', messageId });
  }

  #choose(settingId: string, value: string): void {
    const { settings = [] } = this.conversation.info;
    const setting = settings.find(({ id }) => id === settingId);
    if (!setting) throw new CommandError('not-found', `There is no setting "${settingId}".`);
    if (!setting.choices.some((choice) => choice.value === value)) {
      throw new CommandError('invalid', `${setting.label} has no choice "${value}".`);
    }
    this.publish({
      type: 'session.updated',
      info: { settings: put(settings, { ...setting, value }) },
    });
  }

  #sendNext(): void {
    const { queue, queuePaused } = this.conversation;
    if (this.#run || this.#isClosed || queuePaused || !queue[0] || queue[0].held) return;
    this.#start({ trigger: 'send' }, queue[0]);
  }

  #unpause(): void {
    if (this.conversation.queuePaused) this.publish({ type: 'queue.paused', paused: false });
  }

  #regenerate(messageId: string | undefined): void {
    this.#requireIdle();
    const { messages } = this.conversation;
    const target =
      messageId === undefined ? messages.at(-1) : messages.find(({ id }) => id === messageId);
    if (!target) throw new CommandError('not-found', 'There is no such message to reply to again.');
    if (target.role === 'assistant') {
      this.#start({ trigger: 'regenerate', replaces: target }, undefined, target.parentId);
    } else {
      this.#start({ trigger: 'regenerate' }, undefined, target.id);
    }
  }

  #start(
    cause: Pick<RunRequest, 'trigger' | 'replaces'>,
    prompt?: Prompt,
    parentId?: string | null,
  ): void {
    // The user is trying again. If that fails too, the queue pauses again.
    const isRejoining =
      cause.trigger === 'resume' && !this.conversation.messages.at(-1)?.native?.liveturn?.resumable;
    if (!isRejoining) this.#unpause();
    const runId = createId();
    const opening: AgentEvent[] = [defined({ type: 'run.started', runId, parentId })];
    if (prompt) {
      opening.unshift({ type: 'message.added', message: messageOf(prompt, this.conversation) });
    }
    // The run must exist before any listener hears of it, since a listener may stop it at once.
    const run = this.#createRun(
      cause,
      runId,
      opening.reduce(reduceConversation, this.conversation),
    );
    this.#log.publish(...opening);
    void run.start();
  }

  #createRun(
    cause: Pick<RunRequest, 'trigger' | 'replaces'>,
    runId: string,
    { messages, info }: Conversation,
  ): ActiveRun {
    const { runner, prepareRequest, takesReplyIds, readPage } = this.#options;
    return (this.#run = new ActiveRun(
      { ...cause, sessionId: this.#sessionId, runId, messages, info },
      {
        log: this.#log,
        runner,
        prepareRequest,
        takesReplyIds,
        readPage: () => readPage?.() ?? this.#page,
        report: (diagnostic) => this.diagnostics.next(diagnostic),
        onSteerable: () => {
          const { capabilities, ...status } = this.status.value;
          if (capabilities.steer !== undefined) return;
          this.status.next({ ...status, capabilities: { ...capabilities, steer: true } });
        },
        onEnd: () => {
          this.#run = undefined;
          this.#sendNext();
        },
      },
    ));
  }

  #claim(askId: string, by: string, claimed: boolean): void {
    const { run, ask } = this.#waitingFor(askId);
    if (ask.kind !== 'tool') throw new CommandError('invalid', 'Only a tool can be claimed.');
    if (claimed) run.claims.claim(askId, by);
    else if (!run.claims.release(askId, by)) return;
    if (claimed !== !!ask.claimed) this.publish({ type: 'ask.opened', ask: { ...ask, claimed } });
  }

  #waitingFor(askId: string): { run: ActiveRun; ask: Ask } {
    const ask = this.conversation.asks.find(({ id }) => id === askId);
    if (!ask || !this.#run) {
      throw new CommandError('not-found', 'That request is no longer waiting for an answer.');
    }
    return { run: this.#run, ask };
  }

  /** Picks up or ends a run that was left open. If a tool was running, what follows waits for the user. */
  #recover(): void {
    const { run, live, queue, asks } = this.conversation;
    if (!run) return;
    const { picksUp } = this.#options;
    const hasBegunTool = asks.some((ask) => ask.kind === 'tool' && ask.claimed);
    if (!hasBegunTool && (asks.length > 0 ? picksUp : picksUp === 'all')) {
      return void this.#createRun({ trigger: 'resume' }, run.id, this.conversation).pickUp(asks);
    }
    const wasActing = live?.parts.some((part) => part.type === 'tool' && part.state === 'running');
    if (wasActing && queue.length > 0) this.publish({ type: 'queue.paused', paused: true });
    this.publish({ type: 'run.ended', runId: run.id, outcome: 'interrupted', crashed: true });
  }

  #queued(promptId: string): Prompt {
    const prompt = this.conversation.queue.find(({ id }) => id === promptId);
    if (!prompt) throw new CommandError('not-found', 'That message has left the queue already.');
    return prompt;
  }

  #requireIdle(): void {
    if (this.conversation.run) throw new CommandError('busy', 'Stop the current run first.');
  }

  #requireMessage(id: string): void {
    if (!findMessage(this.conversation, id)) {
      throw new CommandError('not-found', 'There is no such message.');
    }
  }
}
