import { Observable, Subject, map, merge, type Subscriber } from 'rxjs';
import {
  CommandError,
  createEngine,
  describeError,
  isAgentEvent,
  type AgentEvent,
  type Ask,
  type Command,
  type Diagnostic,
  type Engine,
  type Host,
  type HostStatus,
  type RunContext,
  type Runner,
  type RunRequest,
} from '#core';
import {
  bytesOf,
  checkEventLength,
  cutOff,
  limits,
  parseJson,
  textOf,
  wasAborted,
} from '#protocols';
import { Connection } from './connection.js';
import { RemoteRuns, type RemoteRun } from './remote-runs.js';
import type { SocketContext, SocketHostOptions } from './socket-options.js';

/** The daemon only runs turns. The queue, the history and the life of each run are an engine's. */
class SocketHost implements Host {
  readonly events: Observable<AgentEvent>;
  readonly status: Observable<HostStatus>;
  readonly diagnostics: Observable<Diagnostic>;
  readonly #options: SocketHostOptions;
  readonly #engine: Engine;
  readonly #connection: Connection;
  readonly #runs: RemoteRuns;
  readonly #ownDiagnostics = new Subject<Diagnostic>();
  /** These wait for a connection, and the prompt also for the run before it to wind down. */
  readonly #unsentStops: (string | undefined)[] = [];
  #unsentPrompt: (() => void) | undefined;
  #isSignedIn = false;
  #seq: number | undefined;

  constructor(options: SocketHostOptions) {
    const { url, id, conversation, onStop } = options;
    if (typeof url !== 'function' && !globalThis.WebSocket) {
      throw new TypeError('There is no WebSocket here. Give "url" a function that makes one.');
    }
    this.#options = options;
    this.#runs = new RemoteRuns({
      onForeignRun: () => void this.#call(() => this.#engine.dispatch({ type: 'resume' })),
      onIdleEvent: (event) => {
        if (/^(message\.added|session\.updated)$/.test(event.type)) this.#engine.publish(event);
      },
      stop: (runId) => {
        this.#unsentStops.push(runId);
        this.#flush();
      },
      onSettled: () => this.#flush(),
    });
    this.#connection = new Connection({
      connect: typeof url === 'function' ? url : () => new WebSocket(url),
      onOpen: () => void this.#signIn(),
      onData: (data) => void this.#call(() => this.#read(data)),
      onLost: () => this.#onLost(),
    });
    const defaults = { stop: !!onStop, queue: true, branches: false, attachments: false };
    const capabilities = { ...defaults, ...options.capabilities };
    const runner: Runner = (request, context) =>
      new Observable((subscriber) => this.#follow(request, context, subscriber));
    this.#engine = createEngine({ id, conversation, capabilities, runner });
    this.events = this.#engine.events;
    this.status = this.#connection.state.pipe(map((state) => ({ ...state, capabilities })));
    this.diagnostics = merge(this.#engine.diagnostics, this.#ownDiagnostics);
  }

  async dispatch(command: Command): Promise<void> {
    if (command.type === 'answer' && !this.#isSignedIn) {
      throw new CommandError('offline', 'The answer cannot be sent until the connection is back.');
    }
    await this.#engine.dispatch(command);
  }

  close(): void {
    // The connection goes first, so that closing does not stop the daemon's run.
    this.#isSignedIn = false;
    this.#connection.close();
    this.#engine.close();
    this.#runs.close();
    this.#ownDiagnostics.complete();
  }

  #follow(request: RunRequest, context: RunContext, subscriber: Subscriber<AgentEvent>): void {
    const watch = (run: RemoteRun): void => {
      subscriber.add(() => {
        this.#runs.leave(run, wasAborted(context.signal.reason));
        this.#watchForSilence();
      });
      const receive = (event: AgentEvent): void =>
        event.type === 'ask.opened' ? void this.#relay(event.ask, context) : subscriber.next(event);
      subscriber.add(run.events.subscribe(receive));
      this.#watchForSilence();
    };
    const prompt = request.messages.at(-1);
    if (request.trigger === 'resume' || !prompt) {
      return this.#runs.current ? watch(this.#runs.current) : subscriber.complete();
    }
    const send = async (): Promise<void> => {
      watch(this.#runs.begin());
      await this.#options.onPrompt(textOf(prompt), this.#link(), request);
    };
    this.#unsentPrompt = () => void send().catch((error) => subscriber.error(error));
    subscriber.add(() => (this.#unsentPrompt = undefined));
    this.#flush();
  }

  async #relay(ask: Ask, context: RunContext): Promise<void> {
    const answer = await context.ask(ask).catch(() => undefined);
    this.#watchForSilence();
    if (answer) await this.#call(() => this.#options.onAnswer?.(ask.id, answer, this.#link()));
  }

  async #signIn(): Promise<void> {
    await this.#call(() => this.#options.onOpen?.(this.#link()));
    this.#isSignedIn = this.#connection.isOnline;
    this.#watchForSilence();
    this.#flush();
  }

  #onLost(): void {
    this.#isSignedIn = false;
    if (this.#options.resumes) return;
    this.#runs.current?.events.next({ type: 'run.ended', outcome: 'failed', error: cutOff });
  }

  #flush(): void {
    if (!this.#isSignedIn) return;
    for (const runId of this.#unsentStops.splice(0)) {
      void this.#call(() => this.#options.onStop?.({ ...this.#link(), runId }));
    }
    if (this.#runs.isStopping) return;
    const send = this.#unsentPrompt;
    this.#unsentPrompt = undefined;
    send?.();
  }

  #read(data: unknown): void {
    const text = typeof data === 'string' ? data : new TextDecoder().decode(bytesOf(data));
    checkEventLength(text.length);
    // One frame may give several events with the same number.
    const seen = this.#options.resumes ? this.#seq : undefined;
    for (const event of [this.#options.toEvents(parseJson(text) ?? text) ?? []].flat()) {
      if (!isAgentEvent(event, (diagnostic) => this.#ownDiagnostics.next(diagnostic))) continue;
      const { seq, epoch, ...unnumbered } = event;
      if (seq !== undefined && seen !== undefined && seq <= seen) continue;
      this.#seq = seq ?? this.#seq;
      this.#runs.route(unnumbered);
    }
    this.#watchForSilence();
  }

  /** Silence means nothing between runs, or while the daemon waits for the user. */
  #watchForSilence(): void {
    if (!this.#connection.isOnline) return;
    const { silenceTimeout = limits.silence } = this.#options;
    const isOwed = this.#runs.current && this.#engine.conversation.asks.length === 0;
    this.#connection.expectWithin((isOwed && silenceTimeout) || Infinity);
  }

  #link(): SocketContext {
    const send = (frame: unknown): void => this.#connection.send(frame);
    return { send, runId: this.#runs.current?.id, seq: this.#seq };
  }

  /** A hook that throws harms only the frame or the command that it was called for. */
  async #call(hook: () => unknown): Promise<void> {
    try {
      await hook();
    } catch (error) {
      this.#ownDiagnostics.next({ code: 'listener-threw', ...describeError(error), detail: error });
    }
  }
}

/** A host for a daemon that is not ours, given functions between its frames and our events. */
export const socketHost = (options: SocketHostOptions): Host => new SocketHost(options);
