import { BehaviorSubject, Observable, Subject, Subscription, combineLatest } from 'rxjs';
import {
  CommandError,
  describeError,
  parseCommand,
  type AgentEvent,
  type Command,
  type Cursor,
  type Diagnostic,
  type Host,
  type HostStatus,
} from '#core';
import type { FileOptions } from './file-host.js';
import { pageBefore, stepsBefore } from './history-window.js';
import type { OpenSession } from './open-session.js';

/** A host for a client on a connection that can drop. */
export interface ResumableHost extends Host {
  /** A command that is sent again with the same id runs once. */
  dispatch(command: Command, commandId?: string): Promise<void>;
}

/** What a client can do for itself. By default it is sent everything whole. */
export interface OpenOptions extends FileOptions {
  /** The version of the wire that it reads. From 2 on, it gets a long reply a page at a time. */
  readonly reads?: number;
}

/** A session that stays in memory until it is released. */
export interface Hold {
  readonly session: Promise<OpenSession>;
  release(): void;
}

/** One client's view of a session. Closing it leaves the session, and its run, going. */
export class ClientHost implements ResumableHost {
  readonly events: Observable<AgentEvent>;
  readonly diagnostics: Observable<Diagnostic>;
  readonly status = new BehaviorSubject<HostStatus>({ connection: 'connecting', capabilities: {} });
  readonly #hold: () => Hold;
  readonly #userId: string | undefined;
  readonly #reads: number | undefined;
  readonly #pages = new Subject<AgentEvent>();
  readonly #subscription = new Subscription();

  constructor(
    hold: () => Hold,
    storageProblem: Observable<string | undefined>,
    after?: Cursor,
    userId?: string,
    reads?: number,
  ) {
    this.#hold = hold;
    this.#userId = userId;
    this.#reads = reads;
    const { session, release } = hold();
    this.#subscription.add(release);
    // Sources feed the subscriber directly, since each operator is paid for by every delta.
    const whenOpen = <T>(...sources: ((open: OpenSession) => Observable<T>)[]): Observable<T> =>
      new Observable<T>((subscriber) => {
        const end = (): void => subscriber.complete();
        const follow = (open: OpenSession): void => {
          for (const source of sources) if (!subscriber.closed) source(open).subscribe(subscriber);
        };
        // The status says why it could not be opened.
        session.then(follow, end);
        this.#subscription.add(end);
        return () => this.#subscription.remove(end);
      });
    this.events = whenOpen(
      (open) => open.follow(after, reads),
      () => this.#pages,
    );
    this.diagnostics = whenOpen((open) => open.engine.diagnostics);
    whenOpen((open) => open.gone).subscribe((reason) => this.close(reason));
    whenOpen((open) => combineLatest([open.engine.status, storageProblem])).subscribe(
      ([status, problem]) => {
        // An engine also closes when its hub shuts down, and a client should wait that out.
        if (status.connection !== 'closed')
          this.status.next({ ...status, ...(problem && { problem }) });
      },
    );
    session.catch((error) => this.close(describeError(error).message));
  }

  async dispatch(unchecked: Command, commandId?: string): Promise<void> {
    const { connection, problem = 'The session is closed.' } = this.status.value;
    if (connection === 'closed') throw new CommandError('closed', problem);
    const command = parseCommand(unchecked);
    // A hold of its own lets a command finish even if its client leaves.
    const { session, release } = this.#hold();
    try {
      const open = await session;
      if (command.type !== 'history.load') await open.dispatch(command, commandId, this.#userId);
      else if (command.path)
        this.#pages.next(stepsBefore(open.engine.conversation, command.before, command.path));
      else this.#pages.next(pageBefore(open.engine.conversation, command.before, this.#reads));
    } finally {
      release();
    }
  }

  close(problem?: string): void {
    if (this.#subscription.closed) return;
    this.#subscription.unsubscribe();
    this.status.next({ connection: 'closed', capabilities: {}, ...(problem && { problem }) });
  }
}
