// A host for another project's daemon. That daemon only runs turns: the queue, the history and the
// life of each run belong to an engine in the page.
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
import { SocketConnection, type Loss } from '../connection/socket-connection.js';
import { RemoteRuns, type RemoteRun } from './remote-runs.js';
import type { SocketContext, SocketHostOptions } from './options.js';

class SocketHost implements Host {
  readonly events: Observable<AgentEvent>;
  readonly status: Observable<HostStatus>;
  readonly diagnostics: Observable<Diagnostic>;
  readonly #options: SocketHostOptions;
  readonly #engine: Engine;
  readonly #connection: SocketConnection;
  readonly #runs: RemoteRuns;
  readonly #ownDiagnostics = new Subject<Diagnostic>();
  #seq: number | undefined;

  constructor(options: SocketHostOptions) {
    const { url, id, conversation, onStop } = options;
    if (typeof url !== 'function' && !globalThis.WebSocket) {
      throw new TypeError('There is no WebSocket here. Give "url" a function that makes one.');
    }
    this.#options = options;
    this.#connection = new SocketConnection({
      open: typeof url === 'function' ? url : () => new WebSocket(url),
      signIn: () => this.#call(() => options.onOpen?.(this.#context())),
      onData: (data) => void this.#call(() => this.#read(data)),
      onLost: (loss) => this.#onLost(loss),
      patience: () => this.#patience(),
    });
    this.#runs = new RemoteRuns(this.#connection, {
      onForeignRun: () => void this.#call(() => this.#engine.dispatch({ type: 'resume' })),
      onIdleEvent: (event) => {
        if (/^(message\.added|session\.updated)$/.test(event.type)) this.#engine.publish(event);
      },
      stop: (runId) => void this.#call(() => options.onStop?.({ ...this.#context(), runId })),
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
    if (command.type === 'answer' && !this.#connection.isOnline) {
      throw new CommandError('offline', 'The answer cannot be sent until the connection is back.');
    }
    // The daemon's run goes on until the stop can reach it, so it must not look stopped here.
    if (command.type === 'stop' && this.#runs.current && !this.#connection.isOnline) {
      await this.#connection.deliver((id) => this.#connection.acknowledge(id));
    }
    await this.#engine.dispatch(command);
  }

  close(): void {
    // The connection goes first, so that closing does not stop the daemon's run.
    this.#connection.close();
    this.#engine.close();
    this.#ownDiagnostics.complete();
  }

  #follow(request: RunRequest, context: RunContext, subscriber: Subscriber<AgentEvent>): void {
    const watch = (run: RemoteRun): void => {
      subscriber.add(() => {
        this.#runs.leave(run, wasAborted(context.signal.reason));
        this.#connection.expectFrame();
      });
      const receive = (event: AgentEvent): void =>
        event.type === 'ask.opened'
          ? void this.#relay(event.ask, run, context)
          : subscriber.next(event);
      subscriber.add(run.events.subscribe(receive));
      this.#connection.expectFrame();
    };
    const prompt = request.messages.at(-1);
    if (request.trigger === 'resume' || !prompt) {
      return this.#runs.current ? watch(this.#runs.current) : subscriber.complete();
    }
    const send = async (): Promise<void> => {
      watch(this.#runs.begin());
      await this.#options.onPrompt(textOf(prompt), this.#context(), request);
    };
    const fail = (error: unknown): void => subscriber.error(error);
    // The daemon acknowledges nothing and would run a repeat again, so a prompt goes out once.
    const sendOnce = (id: string): void => {
      this.#connection.acknowledge(id);
      if (!subscriber.closed) send().catch(fail);
    };
    this.#runs.settled.then(() => this.#connection.deliver(sendOnce)).catch(fail);
  }

  async #relay(ask: Ask, run: RemoteRun, context: RunContext): Promise<void> {
    const answer = await context.ask(ask).catch(() => undefined);
    this.#connection.expectFrame();
    if (!answer) return;
    run.reply = 'awaited';
    await this.#call(() => this.#options.onAnswer?.(ask.id, answer, this.#context()));
  }

  #onLost(loss: Loss): void {
    const run = this.#runs.current;
    // If a new socket stays silent too, what was sent last went down with the old one.
    if (!this.#options.resumes || (loss === 'silent' && run?.reply === 'doubted')) {
      run?.events.next({ type: 'run.ended', outcome: 'failed', error: cutOff });
    } else if (run?.reply) {
      run.reply = 'doubted';
    }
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
  }

  /** Silence means nothing between runs, or while the daemon waits for the user. */
  #patience(): number {
    const { silenceTimeout = limits.silence } = this.#options;
    const isOwed = this.#runs.current && this.#engine.conversation.asks.length === 0;
    return (isOwed && silenceTimeout) || Infinity;
  }

  #context(): SocketContext {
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
