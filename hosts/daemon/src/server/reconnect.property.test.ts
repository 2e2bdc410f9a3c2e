import { it } from 'node:test';
import { expect } from 'chai';
import fc from 'fast-check';
import { WebSocket } from 'ws';
import { memoryStore } from '#hub';
import { connectDaemon } from '#sources';
import {
  breaks,
  breaksAfter,
  countingEngine,
  expectExactlyOnce,
  scripts,
} from '#transports/testing/drops.js';
import { until } from '../../../../test/support/until.js';
import { embedDaemon, token } from '../testing/embedded.js';

/** A real socket that dies at the frames for which `isBreak` holds. */
const breakingSocket = (isBreak: (frame) => boolean) =>
  class extends WebSocket {
    isDead = false;
    carries(data) {
      if (!this.isDead && isBreak(JSON.parse(data))) {
        this.isDead = true;
        this.close();
      }
      return !this.isDead;
    }
    send(data) {
      if (this.carries(data)) super.send(data);
    }
    emit(name, ...args) {
      return (name !== 'message' || this.carries(args[0])) && super.emit(name, ...args);
    }
  };

async function start(test) {
  const ran = [];
  const createEngine = (session) => countingEngine(session, ran);
  const limits = { perSecond: 100_000 };
  const { url, daemon } = await embedDaemon(test, { store: memoryStore(), createEngine, limits });
  function connect(isBreak) {
    const client = connectDaemon(url, { token, WebSocket: breakingSocket(isBreak), retryMs: 1 });
    test.after(() => client.close());
    return client;
  }
  return { ran, connect, hub: daemon.sessions };
}

it("the daemon's client runs each command once, wherever its socket dies", async (test) => {
  const { ran, connect, hub } = await start(test);
  await fc.assert(
    fc.asyncProperty(scripts, breaks, async (script, counts) => {
      ran.length = 0;
      const { id } = await hub.create();
      const client = connect(breaksAfter(counts));
      const host = client.open(id);
      await new Promise((resolve) => host.events.subscribe(resolve));
      const results = await expectExactlyOnce(host, script, ran, () => hub.read(id));
      expect(results.filter(({ code }) => code)).to.deep.equal([]);
      client.close();
    }),
    { seed: 12, numRuns: 25 },
  );
});

it('a session that was loaded afresh refuses a repeat that it may have run', async (test) => {
  const { ran, connect, hub } = await start(test);
  const { id } = await hub.create();
  let hasBroken = false;
  const host = connect(({ type }) => {
    if (type !== 'ack' || hasBroken) return false;
    hub.unload(id, 'The daemon restarted.');
    return (hasBroken = true);
  }).open(id);
  let snapshot;
  host.events.subscribe((event) => (snapshot ??= event));
  await until(() => snapshot);
  const refused = await host
    .dispatch({ type: 'regenerate', messageId: 'm' })
    .catch((error) => error);
  expect([refused.code, ran]).to.deep.equal(['unconfirmed', ['m']]);
});
