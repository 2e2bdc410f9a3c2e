import { Observable, ReplaySubject, Subject, map, merge } from 'rxjs';
import {
  CommandError,
  createEngine,
  describeError,
  isAgentEvent,
  type AgentEvent,
  type Answer,
  type Command,
  type Diagnostic,
  type Engine,
  type EngineOptions,
  type Host,
  type HostStatus,
  type RunContext,
  type RunRequest,
} from '../../../core/src/index.js';
import { bytesOf } from '../decode/body.js';
import { cutOff } from '../decode/errors.js';
import { textOf } from '../history/steps.js';
import { parseJson } from '../json.js';
import { checkEventLength } from '../limits.js';
import { Connection, type Socket } from './connection.js';

/** What a hook knows, and how it answers. */
export interface Link {
  /** Sends a string as it is, and anything else as JSON. */
  send(frame: unknown): void;
  /** The daemon's id of the current run, once an event has given one. */
  readonly runId: string | undefined;
  /** The `seq` of the last event that had one. */
  readonly seq: number | undefined;
}

export interface SocketHostOptions extends Pick<
  EngineOptions,
  'id' | 'conversation' | 'capabilities'
> {
  /** An address, or a function that makes a new socket for each attempt. */
  readonly url: string | URL | (() => Socket | Promise<Socket>);
  /** Takes each frame, parsed if it is JSON. The events of a run finish with `run.ended`. */
  toEvents(frame: unknown): AgentEvent | readonly AgentEvent[] | null | undefined;
  onPrompt(text: string, link: Link, request: RunRequest): unknown;
  /** Without it, there is no Stop. */
  onStop?(link: Link): unknown;
  onAnswer?(askId: string, answer: Answer, link: Link): unknown;
  /** Called on each connection, to sign in or subscribe. */
  onOpen?(link: Link): unknown;
  /** The daemon carries a run on after a lost connection. Otherwise the run fails as cut off. */
  readonly resumes?: boolean;
  /** Milliseconds without a frame, during a run, after which the socket counts as dead. */
  readonly silenceTimeout?: number;
}

interface RemoteRun {
  /** Holds what arrives before the engine has subscribed. */
  readonly events: Subject<AgentEvent>;
  id?: string;
}

/** The daemon only runs turns. The queue, the history and the life of each run are an engine's. */
class SocketHost implements Host {
  readonly events: Observable<AgentEvent>;
  readonly status: Observable<HostStatus>;
  readonly diagnostics: Observable<Diagnostic>;
  readonly #options: SocketHostOptions;
  readonly #engine: Engine;
  readonly #connection: Connection;
  readonly #ownDiagnostics = new Subject<Diagnostic>();
  /** Runs that have ended here. Whatever the daemon still sends for them is dropped. */
  readonly #ended = new Set<string | undefined>();
  /** What could not be sent while there was no connection. */
  readonly #deferred: (() => void)[] = [];
  #run: RemoteRun | undefined;
  #stopsNextRun = false;
  #seq: number | undefined;

  constructor(options: SocketHostOptions) {
    const { url, id, conversation, onStop } = options;
    const capabilities = {
      stop: !!onStop,
      queue: true,
      branches: false,
      attachments: false,
      ...options.capabilities,
    };
    this.#options = options;
    this.#connection = new Connection({
      connect: typeof url === 'function' ? url : () => new WebSocket(url),
      onOpen: () => this.#onOpen(),
      onData: (data) => this.#onData(data),
      onLost: () => {
        if (!options.resumes)
          this.#run?.events.next({ type: 'run.ended', outcome: 'failed', error: cutOff });
      },
    });
    const runner = (request: RunRequest, context: RunContext): Observable<AgentEvent> =>
      this.#follow(request, context);
    this.#engine = createEngine({ id, conversation, capabilities, runner });
    this.events = this.#engine.events;
    this.status = this.#connection.state.pipe(map((state) => ({ ...state, capabilities })));
    this.diagnostics = merge(this.#engine.diagnostics, this.#ownDiagnostics);
  }

  async dispatch(command: Command): Promise<void> {
    if (command.type === 'answer' && !this.#connection.isOnline) {
      throw new CommandError('offline', 'The answer cannot be sent until the connection is back.');
    }
    await this.#engine.dispatch(command);
  }

  close(): void {
    // The connection goes first, so that closing does not stop the daemon's run.
    this.#connection.close();
    this.#engine.close();
    this.#ownDiagnostics.complete();
  }

  #follow(request: RunRequest, context: RunContext): Observable<AgentEvent> {
    const isOwn = request.trigger !== 'resume';
    const run = isOwn ? (this.#run = { events: new Subject() }) : this.#run;
    return new Observable((subscriber) => {
      if (!run) return subscriber.complete();
      let hasBegun = !isOwn;
      const prompt = request.messages.at(-1);
      subscriber.add(() => {
        if (this.#run === run) this.#run = undefined;
        if (run.id !== undefined) this.#ended.add(run.id);
        this.#watch();
        const isStopped = (context.signal.reason as Error | undefined)?.name === 'AbortError';
        if (isStopped && hasBegun && !hasEnded) this.#stop(run);
      });
      let hasEnded = false;
      subscriber.add(
        run.events.subscribe((event) => {
          hasEnded ||= event.type === 'run.ended';
          if (event.type === 'ask.opened') void this.#relayAsk(event.ask, context);
          else subscriber.next(event);
        }),
      );
      if (!isOwn || !prompt) return;
      this.#whenOnline(async () => {
        if (subscriber.closed) return;
        hasBegun = true;
        this.#stopsNextRun = false;
        this.#watch();
        try {
          await this.#options.onPrompt(textOf(prompt), this.#link(), request);
        } catch (error) {
          subscriber.error(error);
        }
      });
    });
  }

  async #relayAsk(ask: Parameters<RunContext['ask']>[0], context: RunContext): Promise<void> {
    const answer = await context.ask(ask).catch(() => undefined);
    this.#watch();
    if (answer) await this.#call(() => this.#options.onAnswer?.(ask.id, answer, this.#link()));
  }

  #stop({ id }: Pick<RemoteRun, 'id'>): void {
    // A run that has not announced itself yet is stopped again, by its id, when it does.
    this.#stopsNextRun = id === undefined;
    this.#whenOnline(() => this.#call(() => this.#options.onStop?.(this.#link(id))));
  }

  #onOpen(): void {
    void this.#call(() => this.#options.onOpen?.(this.#link())).then(() => {
      this.#watch();
      for (const action of this.#deferred.splice(0)) action();
    });
  }

  #onData(data: unknown): void {
    void this.#call(() => {
      const text = typeof data === 'string' ? data : new TextDecoder().decode(bytesOf(data));
      checkEventLength(text.length);
      const events = [this.#options.toEvents(parseJson(text) ?? text) ?? []].flat();
      const report = (diagnostic: Diagnostic): void => this.#ownDiagnostics.next(diagnostic);
      const seen = this.#seq ?? -Infinity;
      for (const event of events) {
        if (!isAgentEvent(event, report)) continue;
        const { seq, epoch, ...unnumbered } = event;
        if (this.#options.resumes && seq !== undefined && seq <= seen) continue;
        this.#seq = seq ?? this.#seq;
        this.#route(unnumbered);
      }
    });
    this.#watch();
  }

  #route(event: AgentEvent): void {
    const { runId, ...rest } = event;
    if (this.#ended.has(runId)) return;
    if (!this.#run && event.type === 'run.started') return this.#adoptRun(runId);
    if (this.#run) {
      this.#run.id ??= runId;
      if (runId === undefined || runId === this.#run.id) this.#run.events.next(rest);
    } else if (event.type === 'message.added' || event.type === 'session.updated') {
      this.#engine.publish(rest);
    }
  }

  /** Shows a run that the daemon began by itself, or that another client asked for. */
  #adoptRun(id: string | undefined): void {
    if (this.#stopsNextRun) {
      this.#stopsNextRun = false;
      if (id === undefined) return;
      this.#ended.add(id);
      return this.#stop({ id });
    }
    this.#run = { id, events: new ReplaySubject() };
    void this.#call(() => this.#engine.dispatch({ type: 'resume' }));
  }

  /** Silence means nothing between runs, or while the daemon waits for the user. */
  #watch(): void {
    if (!this.#connection.isOnline) return;
    const isWaiting = this.#run && this.#engine.conversation.asks.length === 0;
    this.#connection.expectWithin(
      (isWaiting && (this.#options.silenceTimeout ?? 300_000)) || Infinity,
    );
  }

  #whenOnline(action: () => void): void {
    if (this.#connection.isOnline) action();
    else this.#deferred.push(action);
  }

  #link(runId = this.#run?.id): Link {
    return { runId, seq: this.#seq, send: (frame) => this.#connection.send(frame) };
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
