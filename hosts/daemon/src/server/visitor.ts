import { concatMap, filter, type Observable } from 'rxjs';
import {
  CommandError,
  createId,
  type Command,
  type DirectoryChange,
  type NewSession,
  type SessionQuery,
  type SessionSummary,
} from '#core';
import type { Hub } from '#agent';

export type Permission = (
  sessionId: string,
  action: 'open' | 'create',
) => boolean | Promise<boolean>;

const scanPage = 500;

/** The hub as one authenticated user may see it. With no `permission`, that is all of it. */
export class Visitor {
  readonly hub: Hub;
  readonly #permission: Permission | undefined;

  constructor(hub: Hub, permission: Permission | undefined) {
    this.hub = hub;
    this.#permission = permission;
  }

  get changes(): Observable<DirectoryChange> {
    const permission = this.#permission;
    if (!permission) return this.hub.changes;
    return this.hub.changes.pipe(
      concatMap(async (change) => {
        if (change.type === 'reset') return change;
        const id = change.type === 'updated' ? change.session.id : change.id;
        return (await this.#may(id, 'open').catch(() => false)) ? change : undefined;
      }),
      filter((change) => change !== undefined),
    );
  }

  async require(sessionId: string, action: 'open' | 'create' = 'open'): Promise<void> {
    if (!(await this.#may(sessionId, action))) {
      throw new CommandError('forbidden', `You may not ${action} this session.`);
    }
  }

  /** Creates the session, or returns it if it exists and may be opened. */
  async create({ id = createId(), ...info }: NewSession): Promise<SessionSummary> {
    if (this.#permission) await this.require(id, (await this.hub.get(id)) ? 'open' : 'create');
    return this.hub.create({ id, ...info });
  }

  async list({
    limit = 100,
    offset = 0,
    ...query
  }: SessionQuery): Promise<readonly SessionSummary[]> {
    if (!this.#permission) return this.hub.list({ ...query, limit, offset });
    const visible: SessionSummary[] = [];
    for (let scanned = 0; visible.length < offset + limit; scanned += scanPage) {
      const page = await this.hub.list({ ...query, limit: scanPage, offset: scanned });
      for (const session of page) if (await this.#may(session.id, 'open')) visible.push(session);
      if (page.length < scanPage) break;
    }
    return visible.slice(offset, offset + limit);
  }

  /** Sends one command to a session that the caller has been let into. */
  async dispatch(sessionId: string, command: Command, commandId?: string): Promise<void> {
    const host = this.hub.open(sessionId);
    try {
      await host.dispatch(command, commandId);
    } finally {
      host.close();
    }
  }

  async #may(sessionId: string, action: 'open' | 'create'): Promise<boolean> {
    return !this.#permission || (await this.#permission(sessionId, action)) === true;
  }
}
