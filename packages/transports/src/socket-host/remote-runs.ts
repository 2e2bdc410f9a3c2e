import { ReplaySubject, Subject } from 'rxjs';
import type { AgentEvent } from '#core';
import type { Connection } from '../connection/connection.js';

export interface RemoteRun {
  readonly events: Subject<AgentEvent>;
  /** The daemon's id for it, once an event has given one. */
  id?: string;
  /** The daemon has said that it is over. */
  hasEnded?: boolean;
  /** No event has followed the last prompt or answer. It is `doubted` once a socket was lost. */
  reply?: 'awaited' | 'doubted';
}

export interface RemoteRunsSetting {
  /** The daemon began a run by itself, or for another client. */
  onForeignRun(): void;
  /** An event arrived between runs. */
  onIdleEvent(event: AgentEvent): void;
  stop(runId: string | undefined): void;
}

/** How long a daemon gets to confirm a stop before the next prompt goes out regardless. */
const stopTimeout = 3000;
/** One stop at a time waits in the outbox, under this id. */
const stopId = 'stop';

/** Sorts a daemon's events into its runs, so that those of a stopped one land nowhere. */
export class RemoteRuns {
  current: RemoteRun | undefined;
  /** Resolves once a stopped run has wound down, so that the next may begin. */
  settled: Promise<unknown> = Promise.resolve();
  readonly #connection: Connection;
  readonly #setting: RemoteRunsSetting;
  readonly #ended = new Set<string | undefined>();
  #stopping: RemoteRun | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(connection: Connection, setting: RemoteRunsSetting) {
    this.#connection = connection;
    this.#setting = setting;
    // A stop may have gone down with the socket. Its time begins again when it is repeated.
    connection.state.subscribe(() => clearTimeout(this.#timer));
  }

  begin(): RemoteRun {
    return (this.current = { events: new Subject(), reply: 'awaited' });
  }

  /** The run is over here. If it goes on at the daemon, `stops` says to end it there too. */
  leave(run: RemoteRun, stops: boolean): void {
    if (this.current === run) this.current = undefined;
    if (run.id !== undefined) this.#ended.add(run.id);
    if (!stops || run.hasEnded) return;
    this.#settle();
    this.#stopping = run;
    const stop = (): void => {
      this.#timer = setTimeout(() => this.#settle(), stopTimeout);
      this.#setting.stop(run.id);
    };
    this.settled = this.#connection.deliver(stop, stopId).catch(() => undefined);
  }

  route({ runId, ...fields }: AgentEvent): void {
    const event: AgentEvent = fields;
    const stopping = this.#stopping;
    if (stopping && (runId === undefined || runId === (stopping.id ?? runId))) {
      return this.#windDown(stopping, event, runId);
    }
    if (this.#ended.has(runId)) return;
    const run = this.current;
    if (run) {
      run.id ??= runId;
      if (runId !== undefined && runId !== run.id) return;
      run.reply = undefined;
      run.hasEnded ||= event.type === 'run.ended';
      run.events.next(event);
    } else if (event.type === 'run.started') {
      // Its events are held until the engine has started a run to show them in.
      this.current = { id: runId, events: new ReplaySubject() };
      this.#setting.onForeignRun();
    } else {
      this.#setting.onIdleEvent(event);
    }
  }

  #windDown(run: RemoteRun, event: AgentEvent, runId: string | undefined): void {
    const isNewlyNamed = run.id === undefined && runId !== undefined;
    run.id ??= runId;
    if (isNewlyNamed) this.#ended.add(runId);
    if (event.type === 'run.ended') this.#settle();
    // Stop came before the run had an id, and the daemon may need one to cancel it.
    else if (isNewlyNamed && this.#connection.isOnline) this.#setting.stop(runId);
  }

  #settle(): void {
    clearTimeout(this.#timer);
    this.#stopping = undefined;
    this.#connection.acknowledge(stopId);
  }
}
