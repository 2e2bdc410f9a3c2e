import { Observable, Subject, Subscription, merge, observable } from 'rxjs';
import { createEngine } from '../engine/engine.js';
import { describeError } from '../errors.js';
import { createId } from '../ids.js';
import type { Answer } from '../model/asks.js';
import type { Command } from '../model/commands.js';
import { emptyConversation, type Conversation } from '../model/conversation.js';
import type { AgentEvent } from '../model/events.js';
import type { Diagnostic, Host, LiveRunner } from '../model/host.js';
import type { PageOffer } from '../model/page.js';
import { findMessage } from '../reduce/branches.js';
import { conversationOf, reduceConversation } from '../reduce/conversation.js';
import { parseCommand } from '../schema/parse-command.js';
import { ClientTools } from './client-tools.js';
import { isMilestone, Painter } from './paced.js';
import { Page } from './page.js';
import type {
  ContextSource,
  LiveSession,
  PageTool,
  Session,
  SessionOptions,
  SessionState,
  StateListener,
  Unsubscribe,
  UserTool,
} from './types.js';

/** Connects views to a runner or a host. */
export function createSession(options: SessionOptions<LiveRunner>): LiveSession {
  return new HostSession(options);
}

function hostFor(id: string, options: SessionOptions<LiveRunner>, page: Page): Host {
  if ('host' in options && options.host) return options.host;
  if (!('runner' in options) || typeof options.runner !== 'function') {
    throw new TypeError('createSession needs a "runner" function or a "host".');
  }
  const { runner, capabilities, prepareRequest, messages = [], info = {} } = options;
  const conversation = { ...conversationOf(messages), info };
  const readPage = (): PageOffer | undefined => page.offer();
  return createEngine({
    id,
    runner,
    conversation,
    capabilities,
    prepareRequest,
    readPage,
    takesReplyIds: true,
  });
}

const withState = (conversation: Conversation, state: unknown): Conversation => ({
  ...conversation,
  info: { ...conversation.info, state },
});

const leadsToRequest = /^(send|answer|regenerate|resume|queue\.resume)$/;

class HostSession implements LiveSession {
  readonly id: string;
  readonly events: Observable<AgentEvent>;
  readonly diagnostics: Observable<Diagnostic>;
  readonly readStored: Host['readStored'];
  readonly #host: Host;
  /** The host is not this session's own engine, so other pages may show the session too. */
  readonly #isShared: boolean;
  readonly #page: Page;
  readonly #onFinish: SessionOptions['onFinish'];
  readonly #painter: Painter;
  readonly #clientTools: ClientTools;
  readonly #ownDiagnostics = new Subject<Diagnostic>();
  readonly #closed = new Subject<never>();
  readonly #listeners = new Set<() => void>();
  readonly #subscription = new Subscription();
  /** The calls of `setState` that the host has yet to confirm, and the state that it last sent. */
  #edits: { count: number; hostState: unknown } | undefined;
  #state: SessionState = {
    conversation: emptyConversation,
    connection: 'connecting',
    capabilities: {},
    unsent: [],
    stopping: false,
  };

  constructor(options: SessionOptions<LiveRunner>) {
    const { throttle = 0, onFinish } = options;
    this.id = options.id ?? createId();
    this.#page = new Page(options, (error) => this.#report('context-unreadable', error));
    const host = hostFor(this.id, options, this.#page);
    this.#isShared = 'host' in options && host === options.host;
    this.events = host.events;
    this.diagnostics = merge(host.diagnostics, this.#ownDiagnostics);
    this.readStored = host.readStored;
    this.#host = host;
    this.#onFinish = onFinish;
    this.#painter = new Painter(() => this.#listeners.forEach((tell) => tell()), throttle);
    this.#clientTools = new ClientTools({
      toolNamed: (name) => this.#page.toolNamed(name),
      isShared: this.#isShared,
      dispatch: (command) => this.dispatch(command),
      onRefusal: (error) => this.#report('answer-refused', error),
    });
    const error = (thrown: unknown): void =>
      this.#change({ connection: 'closed', problem: describeError(thrown).message });
    this.#subscription.add(
      host.status.subscribe({
        next: (status) => this.#change({ problem: undefined, ...status }),
        error,
      }),
    );
    this.#subscription.add(host.events.subscribe({ next: (event) => this.#receive(event), error }));
  }

  get state(): SessionState {
    return this.#state;
  }

  // Bound, because stores such as React's and Svelte's take it off the object.
  readonly subscribe = (listener: StateListener): Unsubscribe => {
    let told: SessionState | undefined;
    const tell = (): void => {
      if (told === this.#state) return;
      const state = (told = this.#state);
      this.#isolate(() =>
        typeof listener === 'function' ? listener(state) : listener.next?.(state),
      );
    };
    this.#listeners.add(tell);
    tell();
    const unsubscribe = (): void => void this.#listeners.delete(tell);
    return Object.assign(unsubscribe, { unsubscribe });
  };

  readonly state$ = new Observable<SessionState>((subscriber) => {
    subscriber.add(this.subscribe(subscriber));
    subscriber.add(this.#closed.subscribe(subscriber));
  });

  declare readonly [Symbol.observable]: LiveSession[typeof Symbol.observable];

  /** Lets RxJS read a session with `from(session)`. It is the key above, where there is one. */
  [observable](): Observable<SessionState> {
    return this.state$;
  }

  async send(input: Parameters<Session['send']>[0]): Promise<boolean> {
    const fields = typeof input === 'string' ? { text: input, id: undefined } : input;
    const prompt = { ...fields, id: fields.id ?? createId() };
    const others = this.#state.unsent.filter((unsent) => unsent.prompt.id !== prompt.id);
    this.#state = { ...this.#state, unsent: [...others, { prompt }] };
    try {
      const accepted = this.#toHost({ type: 'send', prompt });
      this.#painter.now();
      await accepted;
      this.discard(prompt.id);
      return true;
    } catch (thrown) {
      const refused = { prompt, error: describeError(thrown).message };
      const { unsent } = this.#state;
      this.#change({ unsent: unsent.map((other) => (other.prompt === prompt ? refused : other)) });
      return false;
    }
  }

  discard(promptId: string): void {
    const unsent = this.#state.unsent.filter(({ prompt }) => prompt.id !== promptId);
    if (unsent.length < this.#state.unsent.length) this.#change({ unsent });
  }

  async stop(): Promise<void> {
    const { run } = this.#state.conversation;
    // A prompt on its way to the host has no run to name yet. The stop follows it there.
    if (!run && this.#state.unsent.every(({ error }) => error !== undefined)) return;
    this.#change({ stopping: true });
    try {
      await this.#host.dispatch({ type: 'stop', runId: run?.id });
    } finally {
      if (this.#state.stopping) this.#change({ stopping: false });
    }
  }

  answer(askId: string, answer: Answer): Promise<void> {
    return this.dispatch({ type: 'answer', askId, answer });
  }

  async dispatch(command: Command): Promise<void> {
    await this.#toHost(command);
    // The user's own actions do not wait for the throttle.
    this.#painter.now();
  }

  async setState(state: unknown): Promise<void> {
    const base = this.#state.conversation.info.state;
    const command = parseCommand({ type: 'state.set', state, base: base ?? null });
    // An engine of the session's own has applied it by the time that this returns.
    if (!this.#isShared) return this.dispatch(command);
    const edits = (this.#edits ??= { count: 0, hostState: base });
    edits.count++;
    this.#showState(state);
    try {
      await this.#host.dispatch(command);
    } finally {
      if (--edits.count === 0) {
        this.#edits = undefined;
        this.#showState(edits.hostState);
      }
    }
  }

  provide(source: ContextSource): () => void {
    return this.#page.provide(source);
  }

  addTool(tool: PageTool | UserTool): () => void {
    const remove = this.#page.addTool(tool);
    this.#clientTools.follow(this.#state.conversation.asks);
    return remove;
  }

  close(): void {
    this.#clientTools.leave();
    this.#host.close();
    this.#subscription.unsubscribe();
    this.#state = { ...this.#state, connection: 'closed' };
    // Even a hidden tab is told, since nothing will follow.
    this.#painter.flush();
    this.#closed.complete();
    this.#ownDiagnostics.complete();
  }

  #showState(state: unknown): void {
    this.#change({ conversation: withState(this.#state.conversation, state) });
  }

  /** While edits are on their way, the host's state is set aside, so that it cannot undo them on screen. */
  #reduce(before: Conversation, event: AgentEvent): Conversation {
    const edits = this.#edits;
    if (!edits) return reduceConversation(before, event);
    const after = reduceConversation(withState(before, edits.hostState), event);
    edits.hostState = after.info.state;
    return withState(after, before.info.state);
  }

  #toHost(command: Command): Promise<void> {
    const page = this.#isShared && leadsToRequest.test(command.type) && this.#page.offer();
    return this.#host.dispatch(page ? ({ ...command, page } as Command) : command);
  }

  #receive(event: AgentEvent): void {
    const { conversation: before, unsent, stopping } = this.#state;
    const conversation = this.#reduce(before, event);
    if (conversation === before) return;
    const hasRunEnded = before.run !== null && before.run.id !== conversation.run?.id;
    const isAccepted = (id: string): boolean =>
      conversation.queue.some((queued) => queued.id === id) || !!findMessage(conversation, id);
    const mayHaveAccepted =
      unsent.length > 0 &&
      (conversation.queue !== before.queue || conversation.messages !== before.messages);
    this.#state = {
      ...this.#state,
      conversation,
      stopping: stopping && !hasRunEnded,
      unsent: mayHaveAccepted ? unsent.filter(({ prompt }) => !isAccepted(prompt.id)) : unsent,
    };
    if (event.type === 'snapshot' || isMilestone(before, conversation)) this.#painter.now();
    else this.#painter.soon();

    if (conversation.asks !== before.asks) this.#clientTools.follow(conversation.asks);
    const reply = hasRunEnded && before.live && findMessage(conversation, before.live.id);
    if (reply) this.#isolate(() => this.#onFinish?.(reply, conversation));
  }

  #change(changes: Partial<SessionState>): void {
    this.#state = { ...this.#state, ...changes };
    this.#painter.now();
  }

  #isolate(callListener: () => unknown): void {
    const report = (error: unknown): void => this.#report('listener-threw', error);
    try {
      const result = callListener();
      if (result instanceof Promise) result.catch(report);
    } catch (error) {
      report(error);
    }
  }

  #report(code: string, error: unknown): void {
    // With nobody reading diagnostics, a bug in a listener would otherwise vanish.
    if (!this.#ownDiagnostics.observed) console.error(error);
    this.#ownDiagnostics.next({ code, message: describeError(error).message, detail: error });
  }
}
