import { isRepeatable } from '#sources';
import type { Hub, ResumableHost } from '#agent';
import { failureOf, unconfirmed, type Failure } from '../server/http.js';
import { patienceMs } from './client-side.js';
import type { Leases } from './leases.js';
import type { Post, Reply, Request } from './mail.js';

type CommandRequest = Extract<Request, { type: 'command' }>;

interface Outcome {
  readonly error: Failure | Promise<Failure | undefined>;
  readonly keptUntil: number;
}

interface Served {
  readonly sessionId: string;
  /** The daemon that has the client. */
  readonly from: string;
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
  /** Of the commands that must not run twice. A session forgets its own when it is loaded afresh. */
  readonly #outcomes = new Map<string, Outcome>();
  /** The sessions that other daemons follow. An outage drops their links, but leaves this. */
  readonly #relayed = new Set<string>();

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

  /** Drops the links of daemons that have gone silent, and outcomes that nobody will ask for. */
  tick(hasReachedRedis: boolean): void {
    for (const [id, { keptUntil }] of this.#outcomes) {
      if (Date.now() > keptUntil) this.#outcomes.delete(id);
    }
    for (const [linkId, served] of this.#served) {
      if (++served.silentRounds > mostSilentRounds) this.#drop(linkId);
    }
    if (!hasReachedRedis) return;
    this.#relayed.clear();
    for (const served of this.#served.values()) this.#noteRelayed(served);
  }

  /** The sessions whose clients were all on other daemons when Redis was last reached, each once. */
  takeStranded(): string[] {
    const links = [...this.#served.values()].filter(({ from }) => from === this.#leases.daemonId);
    const here = new Set(links.map(({ sessionId }) => sessionId));
    const stranded = [...this.#relayed].filter((id) => !here.has(id) && this.#leases.holds(id));
    for (const id of stranded) this.#relayed.delete(id);
    return stranded;
  }

  #noteRelayed({ sessionId, from }: Pick<Served, 'sessionId' | 'from'>): void {
    if (from !== this.#leases.daemonId) this.#relayed.add(sessionId);
  }

  #follow({
    from,
    sessionId,
    linkId,
    after,
    userId,
    reads,
  }: Extract<Request, { type: 'follow' }>): void {
    const known = this.#served.get(linkId);
    if (known) return void (known.silentRounds = 0);
    const host = this.#hub.open(sessionId, after, userId, { reads, references: true });
    this.#served.set(linkId, { sessionId, from, host, silentRounds: 0 });
    this.#noteRelayed({ sessionId, from });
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

  async #execute(request: CommandRequest): Promise<void> {
    const { from, sessionId, id, command, mayHaveRun } = request;
    const outcome = mayHaveRun
      ? (this.#outcomes.get(id)?.error ?? unconfirmed)
      : this.#run(request);
    if (!mayHaveRun && !isRepeatable(command))
      this.#outcomes.set(id, { error: outcome, keptUntil: Date.now() + 2 * patienceMs });
    const error = await outcome;
    // A refusal from an owner that has just lost the session is no answer: the new one will give it.
    if (!error || this.#leases.holds(sessionId)) await this.#post(from, { type: 'ack', id, error });
  }

  async #run({
    sessionId,
    id,
    linkId,
    command,
    userId,
  }: CommandRequest): Promise<Failure | undefined> {
    const following = this.#served.get(linkId)?.host;
    const host = following ?? this.#hub.open(sessionId, undefined, userId);
    const error = await host.dispatch(command, id).then(() => undefined, failureOf);
    if (!following) host.close();
    return error;
  }

  #drop(linkId: string): void {
    const served = this.#served.get(linkId);
    this.#served.delete(linkId);
    served?.host.close();
  }
}
