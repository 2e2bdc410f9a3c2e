import { BehaviorSubject, Subject } from 'rxjs';
import {
  CommandError,
  createId,
  hasSeen,
  parseCommand,
  type AgentEvent,
  type Command,
  type Cursor,
  type Diagnostic,
  type HostStatus,
} from '#core';
import { isRepeatable } from '#sources';
import type { ResumableHost } from '#agent';
import { failureOf, type Failure } from '../server/http.js';
import type { Leases } from './leases.js';
import type { Post, Reply } from './mail.js';

interface RelayedSession {
  id: string;
  readonly sessionId: string;
  readonly userId: string | undefined;
  readonly reads: number | undefined;
  owner?: string;
  cursor: Cursor | undefined;
  readonly events: Subject<AgentEvent>;
  readonly status: BehaviorSubject<HostStatus>;
  readonly diagnostics: Subject<Diagnostic>;
}

interface Pending {
  readonly link: RelayedSession;
  readonly command: Command;
  readonly deadline: number;
  readonly result: Promise<void>;
  settle(error?: Failure): void;
  sentTo?: string;
  /** How many copies have arrived, or may have. */
  copies: number;
}

/** How long a command is repeated before it is refused. */
export const patienceMs = 30_000;

/** Connects this daemon's clients to each session's owner, and follows a change of owner. */
export class ClientSide {
  readonly #leases: Leases;
  readonly #post: Post;
  readonly #links = new Map<string, RelayedSession>();
  readonly #pending = new Map<string, Pending>();

  constructor(leases: Leases, post: Post) {
    this.#leases = leases;
    this.#post = post;
  }

  /** The host's events are not replayed, so subscribe before yielding. */
  open(
    sessionId: string,
    after: Cursor | undefined,
    userId?: string,
    reads?: number,
  ): ResumableHost {
    const status = new BehaviorSubject<HostStatus>({ connection: 'connecting', capabilities: {} });
    const link: RelayedSession = {
      id: createId(),
      sessionId,
      userId,
      reads,
      cursor: after,
      status,
      events: new Subject(),
      diagnostics: new Subject(),
    };
    this.#links.set(link.id, link);
    void this.#contact(sessionId, [link]);
    return {
      events: link.events,
      status,
      diagnostics: link.diagnostics,
      dispatch: async (command, id = createId()) => this.#dispatch(link, parseCommand(command), id),
      close: () => this.#close(link),
    };
  }

  receive(reply: Reply): void {
    if (reply.type === 'ack') return this.#pending.get(reply.id)?.settle(reply.error);
    const link = this.#links.get(reply.linkId);
    if (!link) return;
    if (reply.type === 'diagnostic') link.diagnostics.next(reply.diagnostic);
    else if (reply.type === 'event') this.#deliver(link, reply.event);
    else if (reply.status.connection !== 'closed') link.status.next(reply.status);
    // The session may only have moved. If it is gone, the next round finds that out.
    else
      link.status.next({
        ...link.status.value,
        connection: 'offline',
        problem: reply.status.problem,
      });
  }

  /** Repeats what may have been lost, to whoever owns each session now. */
  tick(): void {
    const bySession = new Map<string, RelayedSession[]>();
    for (const pending of this.#pending.values()) {
      pending.sentTo = undefined;
      bySession.set(pending.link.sessionId, []);
      if (Date.now() > pending.deadline) {
        pending.settle({
          code: 'storage',
          message: 'The daemon that runs this session did not answer.',
        });
      }
    }
    for (const link of this.#links.values()) {
      bySession.set(link.sessionId, [...(bySession.get(link.sessionId) ?? []), link]);
    }
    for (const [sessionId, links] of bySession) void this.#contact(sessionId, links);
  }

  /** Refuses the commands that wait for another daemon, while there is no way to reach one. */
  giveUp(failure: Failure): void {
    for (const pending of this.#pending.values()) {
      if (!this.#leases.holds(pending.link.sessionId)) pending.settle(failure);
    }
  }

  end(sessionId: string, failure: Failure): void {
    for (const pending of this.#pending.values()) {
      if (pending.link.sessionId === sessionId) pending.settle(failure);
    }
    for (const link of this.#links.values()) {
      if (link.sessionId === sessionId) this.#close(link, failure.message);
    }
  }

  #dispatch(link: RelayedSession, command: Command, commandId: string): Promise<void> {
    const { connection, problem = 'The session is closed.' } = link.status.value;
    if (connection === 'closed') throw new CommandError('closed', problem);
    // Clients choose their own ids, so the same one may come for other sessions and other users.
    const id = JSON.stringify([link.sessionId, link.userId, commandId]);
    const repeat = this.#pending.get(id);
    if (repeat) return repeat.result;
    let settle!: Pending['settle'];
    const result = new Promise<void>((resolve, reject) => {
      settle = (error) => {
        this.#pending.delete(id);
        if (error) reject(new CommandError(error.code, error.message));
        else resolve();
      };
    });
    const deadline = Date.now() + patienceMs;
    this.#pending.set(id, { link, command, result, settle, deadline, copies: 0 });
    void this.#contact(link.sessionId, []);
    return result;
  }

  async #contact(sessionId: string, links: readonly RelayedSession[]): Promise<void> {
    let owner: string;
    try {
      owner = await this.#leases.claim(sessionId);
    } catch (error) {
      const failure = failureOf(error);
      if (failure.code === 'not-found') return this.end(sessionId, failure);
      for (const { status } of links) {
        if (status.value.connection === 'closed') continue;
        status.next({ ...status.value, connection: 'offline', problem: failure.message });
      }
      return;
    }
    const from = this.#leases.daemonId;
    for (const link of links) {
      if (!this.#links.has(link.id)) continue;
      if (link.owner && (link.owner !== owner || link.status.value.connection === 'offline'))
        this.#restart(link);
      link.owner = owner;
      void this.#post(owner, {
        type: 'follow',
        from,
        sessionId,
        userId: link.userId,
        linkId: link.id,
        after: link.cursor,
        reads: link.reads,
      });
    }
    // All that is waiting goes, oldest first, so that a change of owner keeps the order.
    for (const [id, pending] of this.#pending) {
      if (pending.link.sessionId !== sessionId || pending.sentTo === owner) continue;
      pending.sentTo = owner;
      const { link, command } = pending;
      const mayHaveRun = pending.copies++ > 0 && !isRepeatable(command);
      const mail = {
        from,
        sessionId,
        id,
        linkId: link.id,
        userId: link.userId,
        command,
        mayHaveRun,
      };
      void this.#post(owner, { type: 'command', ...mail }).then((arrived) => {
        if (arrived === false) pending.copies--;
      });
    }
  }

  #deliver(link: RelayedSession, event: AgentEvent): void {
    const { epoch, seq } = event;
    if (epoch !== undefined && seq !== undefined) {
      if (hasSeen(link.cursor ?? null, { epoch, seq })) return;
      const isNext = epoch === link.cursor?.epoch && seq === link.cursor.seq + 1;
      if (!isNext && event.type !== 'snapshot') {
        this.#restart(link);
        return void this.#contact(link.sessionId, [link]);
      }
      link.cursor = { epoch, seq };
    }
    link.events.next(event);
  }

  /** A new id, so that nothing still on its way from the old link is taken for the new one's. */
  #restart(link: RelayedSession): void {
    this.#leave(link);
    this.#links.set((link.id = createId()), link);
  }

  #leave({ id, owner, sessionId }: RelayedSession): void {
    this.#links.delete(id);
    if (owner)
      void this.#post(owner, { type: 'leave', from: this.#leases.daemonId, sessionId, linkId: id });
  }

  #close(link: RelayedSession, problem?: string): void {
    if (!this.#links.has(link.id)) return;
    this.#leave(link);
    link.status.next({ connection: 'closed', capabilities: {}, ...(problem && { problem }) });
    link.events.complete();
    link.diagnostics.complete();
  }
}
