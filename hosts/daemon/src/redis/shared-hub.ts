import { BehaviorSubject, Subject, combineLatest } from 'rxjs';
import {
  CommandError,
  createId,
  emptyConversation,
  reduceConversation,
  type Conversation,
  type DirectoryChange,
  type Host,
  type SessionSummary,
} from '#core';
import { withFiles, withStoredValues } from '#hub';
import { createHub, type EngineFactory, type Hub, type Store } from '#agent';
import { currentState } from '../server/current-state.js';
import { failureOf } from '../server/http.js';
import { ClientSide } from './client-side.js';
import { connectRedis } from './connection.js';
import { Leases } from './leases.js';
import type { Post, Reply, Request } from './mail.js';
import { OwnerSide } from './owner-side.js';
import { redisStore } from './redis-store.js';

/** A store that several daemons share, and the hub that goes with it. */
export interface SharedStore extends Store {
  /** Serves every session, whichever daemon runs it. */
  createHub(createEngine: EngineFactory): Promise<Hub>;
}

const changesChannel = 'liveturn:changes';
const inboxOf = (daemonId: string): string => `liveturn:inbox:${daemonId}`;

async function wholeHistory(host: Host): Promise<Conversation> {
  let conversation = emptyConversation;
  host.events.subscribe((event) => (conversation = reduceConversation(conversation, event)));
  await currentState(host);
  for (let before = ''; conversation.hasOlder;) {
    const first = conversation.messages[0]?.id ?? '';
    if (first === before)
      throw new CommandError('busy', 'The session moved while it was read. Try again.');
    await host.dispatch({ type: 'history.load', before: (before = first) });
  }
  return conversation;
}

/** Keeps sessions in Redis 7 or later. A dead daemon's sessions are taken over after `leaseMs`. */
export async function openRedisStore(url: string, { leaseMs = 5000 } = {}): Promise<SharedStore> {
  const redis = await connectRedis(url);
  const daemonId = createId();
  const store = redisStore(redis, daemonId);

  async function createSharedHub(createEngine: EngineFactory): Promise<Hub> {
    const local = createHub({ store, createEngine, onUnload: (id) => leases.release(id) });
    const leases: Leases = new Leases(redis, daemonId, leaseMs, {
      // Loading ends a run that the last owner left open.
      onGained: (id) => local.open(id).close(),
      onLost: (id) => local.unload(id, 'This session is moving to another daemon.'),
    });

    function receive(mail: Request | Reply): void {
      if ('from' in mail) ownerSide.receive(mail);
      else clientSide.receive(mail);
    }
    async function publish(channel: string, message: unknown): Promise<boolean | undefined> {
      try {
        return (await redis.call<number>('PUBLISH', channel, JSON.stringify(message))) > 0;
      } catch {
        return undefined;
      }
    }
    const listen = <Message>(
      channel: string,
      onMessage: (message: Message) => void,
    ): Promise<void> =>
      redis.listen(channel, (json) => {
        try {
          onMessage(JSON.parse(json));
        } catch {
          // What is not ours is skipped. What is ours and was lost is sent again in the next round.
        }
      });
    const post: Post = async (recipient, mail) => {
      if (recipient !== daemonId) return publish(inboxOf(recipient), mail);
      receive(mail);
      return true;
    };
    const ownerSide = new OwnerSide(local, leases, post);
    const clientSide = new ClientSide(leases, post);

    const changes = new Subject<DirectoryChange>();
    changes.subscribe((change) => {
      if (change.type !== 'removed') return;
      const message = 'This session was deleted.';
      clientSide.end(change.id, { code: 'not-found', message });
      local.unload(change.id, message);
    });
    local.changes.subscribe((change) => {
      changes.next(change);
      void publish(changesChannel, { from: daemonId, change });
    });
    await listen(inboxOf(daemonId), receive);
    await listen<{ from: string; change?: DirectoryChange }>(changesChannel, ({ from, change }) => {
      if (from !== daemonId && change) changes.next(change);
    });

    /** Why Redis cannot be used, while that is so. */
    const outage = new BehaviorSubject<string | undefined>(undefined);
    let lastContact = performance.now();

    /** No Stop can come from another daemon, so a run that only they could stop ends here. */
    function cutOff(message: string): void {
      clientSide.giveUp({ code: 'storage', message });
      for (const id of ownerSide.takeStranded()) {
        using(id, (host) => host.dispatch({ type: 'stop' })).catch(() => undefined);
      }
    }

    const roundMs = leaseMs / 5;
    const rounds = setInterval(async () => {
      const failure = await leases.renew().then(() => undefined, failureOf);
      if (outage.value && !failure) changes.next({ type: 'reset' });
      outage.next(failure?.message);
      if (!failure) lastContact = performance.now();
      else if (performance.now() - lastContact > leaseMs - 1.5 * roundMs) cutOff(failure.message);
      ownerSide.tick(!failure);
      clientSide.tick();
    }, roundMs);

    /** The local hub takes what it does not run for idle, but another daemon may be running it. */
    async function withOthers(summaries: readonly SessionSummary[]): Promise<SessionSummary[]> {
      const owners = await leases.survey();
      const isElsewhere = (id: string): boolean => !!owners.get(id) && !leases.holds(id);
      return Promise.all(
        summaries.map(
          async (summary) => (isElsewhere(summary.id) && (await store.get(summary.id))) || summary,
        ),
      );
    }

    async function using<Result>(
      id: string,
      work: (host: Host) => Promise<Result>,
    ): Promise<Result> {
      const host = clientSide.open(id, undefined);
      return work(host).finally(() => host.close());
    }

    const readerOf = (id: string) => async (hash: string) => local.readFile?.(id, hash);

    const hub: Hub = {
      changes,
      storageProblem: combineLatest([local.storageProblem, outage], (own, shared) => own ?? shared),
      list: async (query) => withOthers(await local.list(query)),
      async get(id) {
        const summary = await local.get(id);
        return summary && !leases.holds(id) ? (await withOthers([summary]))[0] : summary;
      },
      async create({ id, ...info } = {}) {
        const existing = id !== undefined && (await hub.get(id));
        if (existing) return existing;
        const created = await local.create({ id });
        if (Object.values(info).every((value) => value === undefined)) return created;
        await using(created.id, (host) => host.dispatch({ type: 'session.update', info })).catch(
          async (refusal: unknown) => {
            await local.remove(created.id);
            throw refusal;
          },
        );
        return (await hub.get(created.id)) ?? created;
      },
      async read(id, { references } = {}) {
        const conversation = await using(id, wholeHistory);
        return references ? conversation : withStoredValues(conversation, readerOf(id));
      },
      readFile: local.readFile,
      remove: (id) => local.remove(id),
      open: (id, after, userId, options) =>
        withFiles(clientSide.open(id, after, userId, options?.reads), readerOf(id), options),
      unload: (id, reason) => local.unload(id, reason),
      async close() {
        clearInterval(rounds);
        await local.close();
        await leases.resign();
      },
    };
    return hub;
  }

  return { ...store, createHub: createSharedHub };
}
