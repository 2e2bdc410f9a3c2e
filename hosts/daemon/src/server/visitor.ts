import { Subject, concatMap, filter, type Observable } from 'rxjs';
import {
  CommandError,
  createId,
  type Command,
  type Cursor,
  type DirectoryChange,
  type NewSession,
  type SessionQuery,
  type SessionSummary,
} from '#core';
import type { OpenOptions } from '#hub';
import type { Hub, ResumableHost } from '#agent';
import type { Access } from './access.js';
import { GuardedHost } from './guarded-host.js';
import { failureOf, unconfirmed, type Failure } from './http.js';

const scanPage = 500;
const longestIdleMs = 5000;

/** One refusal for all cases, so that it does not tell whether the session exists. */
const forbidden = (): CommandError =>
  new CommandError('forbidden', 'You may not open this session.');

/** The hub as one admitted user may see it. */
export class Visitor {
  readonly hub: Hub;
  /** Emits when the user has been signed out, or when their rights can no longer be told. */
  readonly dismissed = new Subject<Failure>();
  readonly #access: Access;
  readonly #idleMs: number;

  constructor(hub: Hub, access: Access, heartbeatMs: number) {
    this.hub = hub;
    this.#access = access;
    this.#idleMs = Math.min(heartbeatMs, longestIdleMs);
  }

  get userId(): string | undefined {
    return this.#access.userId;
  }

  get changes(): Observable<DirectoryChange> {
    if (!this.#isRevocable) return this.hub.changes;
    return this.hub.changes.pipe(
      concatMap(async (change) => {
        if (change.type === 'reset') return change;
        const id = change.type === 'updated' ? change.session.id : change.id;
        // Most changes are other users', and the first check is the cheaper way to drop them.
        return this.require(id)
          .then(() => this.confirm(id))
          .then(
            () => change,
            () => undefined,
          );
      }),
      filter((change) => change !== undefined),
    );
  }

  async require(sessionId: string, action: 'open' | 'create' = 'open'): Promise<void> {
    if (!(await this.#may(sessionId, action))) throw forbidden();
  }

  /** For a connection that lasts: rejects unless the user is still signed in, and may open the session. */
  async confirm(sessionId?: string): Promise<void> {
    if ((await this.#access.isSignedIn?.()) === false) {
      const error = new CommandError('unauthorized', 'You have been signed out.');
      this.dismissed.next(failureOf(error));
      throw error;
    }
    if (sessionId !== undefined) await this.require(sessionId);
  }

  /** Follows a session for as long as the user may. Subscribe to the host before yielding. */
  open(sessionId: string, after?: Cursor, options?: OpenOptions): ResumableHost {
    const host = this.hub.open(sessionId, after, this.userId, options);
    if (!this.#isRevocable) return host;
    const check = (): Promise<void> =>
      this.confirm(sessionId).catch((error: unknown) => {
        const failure = failureOf(error);
        if (failure.code !== 'forbidden') this.dismissed.next(failure);
        throw error;
      });
    return new GuardedHost(host, check, this.#idleMs);
  }

  /** Creates the session, or returns it if it exists and may be opened. */
  async create({ id = createId(), ...info }: NewSession): Promise<SessionSummary> {
    if (this.#access.may) {
      const isNew = !(await this.hub.get(id));
      if (isNew) await this.require(id, 'create');
      // It is looked up again, because someone else may have made it during that check.
      if (!isNew || (await this.hub.get(id))) await this.require(id);
    }
    return this.hub.create({ id, ...info });
  }

  async list({
    limit = 100,
    offset = 0,
    ...query
  }: SessionQuery): Promise<readonly SessionSummary[]> {
    if (!this.#access.may) return this.hub.list({ ...query, limit, offset });
    const visible: SessionSummary[] = [];
    for (let scanned = 0; visible.length < offset + limit; scanned += scanPage) {
      const page = await this.hub.list({ ...query, limit: scanPage, offset: scanned });
      for (const session of page) if (await this.#may(session.id, 'open')) visible.push(session);
      if (page.length < scanPage) break;
    }
    return visible.slice(offset, offset + limit);
  }

  /** A session that was loaded afresh cannot tell whether it has run a repeated command before. */
  async requireEpoch(sessionId: string, epoch: number): Promise<void> {
    if ((await this.hub.read(sessionId, { references: true })).cursor?.epoch === epoch) return;
    throw new CommandError(unconfirmed.code, unconfirmed.message);
  }

  /** Sends one command to a session that the caller has been let into. */
  async dispatch(sessionId: string, command: Command, commandId?: string): Promise<void> {
    const host = this.hub.open(sessionId, undefined, this.userId);
    try {
      await host.dispatch(command, commandId);
    } finally {
      host.close();
    }
  }

  get #isRevocable(): boolean {
    return !!(this.#access.may ?? this.#access.isSignedIn);
  }

  async #may(sessionId: string, action: 'open' | 'create'): Promise<boolean> {
    return this.#access.may?.(sessionId, action) ?? true;
  }
}
