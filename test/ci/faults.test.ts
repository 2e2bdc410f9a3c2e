// FAULTS=full runs the long form: 1,000 disconnects and 50 kills, on each store.
import path from 'node:path';
import { describe, it } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { expect } from 'chai';
import fc from 'fast-check';
import Database from 'libsql';
import { WebSocket } from 'ws';
import { createSession } from '#core';
import { textOf } from '#core/testing/manual-runner.js';
import { connectDaemon } from '#sources';
import { modelFlags, startDaemon } from '../support/daemon-process.js';
import { flakyLink } from '../support/flaky-link.js';
import { startModelServer } from '../support/model-server.js';
import { needsRedis, startRedis } from '../support/redis-server.js';
import { until } from '../support/until.js';

const isFull = process.env.FAULTS === 'full';
const answer = Array.from({ length: 60 }, (_, count) => String(count).padEnd(8)).join('');

function dice(seed: number) {
  const throws = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 50_000 });
  let next = 0;
  return (sides: number) => throws[next++ % throws.length] % sides;
}

/** Three sessions with two tabs each. On Redis, a session's tabs are on different daemons. */
async function setUp(test, onRedis: boolean, gapMs: number) {
  const model = await startModelServer();
  model.otherwise = () => ({ text: answer, gapMs });
  const redis = onRedis ? await startRedis() : undefined;
  const flags = [...modelFlags(model.baseUrl), ...(redis ? ['--redis', redis.url] : [])];
  const daemons = await Promise.all((onRedis ? [0, 1] : [0]).map(() => startDaemon(flags)));
  const tabs = await Promise.all(
    [0, 1, 2, 3, 4, 5].map(async (index) => {
      const { origin, token } = daemons[index % daemons.length];
      const link = await flakyLink(Number(new URL(origin).port));
      const client = connectDaemon(link.url, { token, WebSocket, retryMs: 10 });
      const id = `session-${Math.floor(index / 2)}`;
      const session = createSession({ id, host: client.open(id, { create: true }) });
      const sent: string[] = [];
      const send = () =>
        session.send({ id: `${index}:${sent.push(`${index}:${sent.length + 1}`)}`, text: 'Count' });
      return { index, link, client, session, sent, send, now: () => session.state.conversation };
    }),
  );
  test.after(async () => {
    for (const { client, link } of tabs) for (const part of [client, link]) part.close();
    await Promise.all(daemons.map((daemon) => daemon.stop()));
    await redis?.stop();
    model.close();
  });
  const allOnline = () =>
    until(
      () => tabs.every(({ session }) => session.state.connection === 'online'),
      'all tabs',
      60_000,
    );
  await allOnline();

  /** Lets the work finish, and compares each tab with what a fresh daemon reads from the store. */
  async function expectNothingLost() {
    model.otherwise = () => ({ text: answer });
    const isQuiet = ({ session, now }) =>
      !session.state.unsent.length && !now().run && !now().queue.length;
    const agree = (tab) =>
      JSON.stringify(tab.now().cursor) === JSON.stringify(tabs[tab.index ^ 1].now().cursor);
    const isOver = (tab) => {
      // A kill pauses the queue, and leaves it to the user to send what was waiting.
      if (tab.now().queuePaused)
        void tab.session.dispatch({ type: 'queue.resume' }).catch(() => {});
      return isQuiet(tab) && agree(tab);
    };
    await until(() => tabs.map(isOver).every(Boolean), 'all runs to end', 120_000);
    const seen = tabs.map(({ now }) => now());
    await Promise.all(daemons.map((daemon) => daemon.stop()));
    daemons[0] = await daemons[0].again();
    const reader = daemons[0].connect();
    test.after(() => reader.close());
    const stored = await Promise.all(tabs.map(({ session }) => reader.read(session.id)));
    for (const { index, sent } of tabs) {
      const { messages } = stored[index];
      const window = {
        messages: messages.slice(-seen[index].messages.length),
        cursor: null,
        hasOlder: false,
      };
      expect({ ...seen[index], cursor: null, hasOlder: false }).to.deep.equal({
        ...stored[index],
        ...window,
      });
      expect(messages.map(({ id }) => id).filter((id) => id.startsWith(`${index}:`))).to.deep.equal(
        sent,
      );
      for (const reply of messages.filter(({ role }) => role === 'assistant')) {
        expect(textOf(reply)).to.equal(
          reply.outcome === 'done' ? answer : answer.slice(0, textOf(reply).length),
        );
      }
    }
    const replies = stored
      .filter((_, index) => index % 2)
      .flatMap(({ messages }) => messages.filter(({ outcome }) => outcome));
    expect(replies.filter(({ outcome }) => outcome === 'failed')).to.deep.equal([]);
    expect(model.requests.length, 'no prompt is paid for twice').to.be.at.most(
      tabs.flatMap(({ sent }) => sent).length,
    );
    return replies;
  }
  return { daemons, tabs, allOnline, expectNothingLost };
}

for (const onRedis of [false, true]) {
  describe(
    onRedis ? 'two daemons on Redis' : 'a daemon on SQLite',
    onRedis ? needsRedis : {},
    () => {
      it('leaves every tab equal to the store after random disconnects', async (test) => {
        const { tabs, expectNothingLost } = await setUp(test, onRedis, 2);
        const roll = dice(1);
        let disconnects = 0;
        while (disconnects < (isFull ? 1000 : 150)) {
          const tab = tabs[roll(tabs.length)];
          if (roll(2) && tab.now().queue.length + tab.session.state.unsent.length < 3)
            void tab.send();
          if (roll(10) === 0) void tab.session.stop();
          await setTimeout(roll(3) ? roll(30) : 0);
          if (tab.session.state.connection === 'online' && tab.link.cut()) disconnects++;
        }
        test.diagnostic(
          `${disconnects} disconnects over ${(await expectNothingLost()).length} runs`,
        );
      });

      it('loses no prompt and damages nothing when it is killed at random', async (test) => {
        const { daemons, tabs, allOnline, expectNothingLost } = await setUp(test, onRedis, 15);
        const roll = dice(2);
        const kills = isFull ? 50 : 4;
        for (let kill = 0; kill < kills; kill++) {
          for (const { session } of tabs) await session.dispatch({ type: 'queue.resume' });
          await Promise.all(
            tabs.filter(({ now }) => now().queue.length < 2).map(({ send }) => send()),
          );
          await setTimeout(roll(700));
          void tabs[roll(tabs.length)].send();
          await setTimeout(roll(8));
          const victim = roll(daemons.length);
          await daemons[victim].stop('SIGKILL');
          daemons[victim] = await daemons[victim].again();
          await allOnline();
        }
        const replies = await expectNothingLost();
        const cut = replies.filter(({ outcome }) => outcome === 'interrupted').length;
        expect(cut).to.be.above(0);
        test.diagnostic(
          `${kills} kills over ${replies.length} runs, of which ${cut} were interrupted`,
        );
        if (onRedis) return;
        const database = new Database(path.join(daemons[0].data, 'liveturn.db'));
        expect(database.prepare('PRAGMA integrity_check').raw().all()).to.deep.equal([['ok']]);
      });
    },
  );
}
