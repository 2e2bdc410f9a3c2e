import type { Hub, ResumableHost } from '#agent';
import { failureOf } from '../server/http.js';
import type { Leases } from './leases.js';
import type { Post, Reply, Request } from './mail.js';

interface Served {
  readonly host: ResumableHost;
  silentRounds: number;
}

const mostSilentRounds = 5;

/** Serves the sessions that this daemon owns, to its own clients and to other daemons'. */
export class OwnerSide {
  readonly #hub: Hub;
  readonly #leases: Leases;
  readonly #post: Post;
  readonly #served = new Map<string, Served>();

  constructor(hub: Hub, leases: Leases, post: Post) {
    this.#hub = hub;
    this.#leases = leases;
    this.#post = post;
  }

  receive(request: Request): void {
    if (request.type === 'leave') return this.#drop(request.linkId);
    // The sender repeats itself, and will have found the true owner by then.
    if (!this.#leases.holds(request.sessionId)) return;
    if (request.type === 'follow') this.#follow(request);
    else void this.#execute(request);
  }

  /** Drops the links of daemons that have gone silent. */
  tick(): void {
    for (const [linkId, served] of this.#served) {
      if (++served.silentRounds > mostSilentRounds) this.#drop(linkId);
    }
  }

  #follow({ from, sessionId, linkId, after }: Extract<Request, { type: 'follow' }>): void {
    const known = this.#served.get(linkId);
    if (known) return void (known.silentRounds = 0);
    const host = this.#hub.open(sessionId, after);
    this.#served.set(linkId, { host, silentRounds: 0 });
    // After a lost message the link starts afresh, from the cursor in its next sign of life.
    const send = (reply: Reply): void =>
      void this.#post(from, reply).then((arrived) => arrived || this.#drop(linkId));
    host.events.subscribe((event) => send({ type: 'event', linkId, event }));
    host.diagnostics.subscribe(({ code, message, line }) =>
      send({ type: 'diagnostic', linkId, diagnostic: { code, message, line } }),
    );
    host.status.subscribe((status) => {
      if (!this.#served.has(linkId) || status.connection === 'connecting') return;
      if (status.connection === 'closed') this.#served.delete(linkId);
      send({ type: 'status', linkId, status });
    });
  }

  async #execute({
    from,
    sessionId,
    id,
    linkId,
    command,
  }: Extract<Request, { type: 'command' }>): Promise<void> {
    const following = this.#served.get(linkId)?.host;
    const host = following ?? this.#hub.open(sessionId);
    const error = await host.dispatch(command, id).then(() => undefined, failureOf);
    if (!following) host.close();
    // A refusal from an owner that has just lost the session is no answer: the new one will give it.
    if (!error || this.#leases.holds(sessionId)) await this.#post(from, { type: 'ack', id, error });
  }

  #drop(linkId: string): void {
    const served = this.#served.get(linkId);
    this.#served.delete(linkId);
    served?.host.close();
  }
}
