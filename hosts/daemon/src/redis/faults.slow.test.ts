import { describe, it } from 'node:test';
import { expect } from 'chai';
import { say, textOf } from '#core/testing/manual-runner.js';
import { flakyLink } from '../../../../test/support/flaky-link.js';
import { needsRedis, startRedis } from '../../../../test/support/redis-server.js';
import { refusal, until } from '../../../../test/support/until.js';
import { embedDaemon } from '../testing/embedded.js';
import { openRedisStore } from './shared-hub.js';

const prompt = (text: string) => ({ type: 'send', prompt: { id: text, text } });

/** A Redis of the test's own, and a way to start daemons on it, each behind a link that can fail. */
async function cluster(test) {
  const server = await startRedis();
  const members = [];
  test.after(async () => {
    server.thaw();
    for (const { close, link } of members)
      await close()
        .catch(() => {})
        .finally(link.close);
    await server.stop();
  });
  async function member(leaseMs?: number) {
    const link = await flakyLink(Number(new URL(server.url).port));
    const store = await openRedisStore(link.url.replace('http', 'redis'), { leaseMs });
    members.push({ ...(await embedDaemon(test, { store })), link });
    return members.at(-1);
  }
  return { server, member };
}

describe('daemons on Redis', { ...needsRedis, concurrency: true }, () => {
  it('keeps apart the commands of sessions whose clients chose the same ids', async (test) => {
    const { member } = await cluster(test);
    const [owner, relay] = [await member(), await member()];
    await owner.join('far');
    const ids = Array.from({ length: 10 }, (_, index) => `c${index}`);
    const sessions = ['near', 'also-near', 'far'];
    const sockets = await Promise.all(sessions.map(() => relay.rawSocket()));
    for (const [index, sessionId] of sessions.entries()) {
      const { send } = sockets[index];
      send({ type: 'subscribe', sessionId, create: true });
      for (const id of ids) send({ type: 'command', id, sessionId, command: prompt(id) });
    }
    await until(() => sockets.every(({ frames }) => frames.filter(({ id }) => id).length === 10));
    for (const sessionId of sessions) {
      const { messages, queue } = await relay.daemon.sessions.read(sessionId);
      expect([...messages, ...queue].map(({ id }) => id)).to.deep.equal(ids);
    }
  });

  it('reports a Redis that hangs, passes Stop on meanwhile, and recovers', async (test) => {
    const { server, member } = await cluster(test);
    const { join, run, rawSocket, request } = await member();
    const health = async () => (await request('GET', '/health')).status;
    const [running, idle] = [await join('running'), await join('idle')];
    await running.session.send('One');
    const { context } = await run(0);
    const { send, frames } = await rawSocket();
    const statuses = () => frames.filter(({ sessionId, status }) => sessionId === 'new' && status);

    server.freeze();
    for (const sessionId of ['new', 'running'])
      send({ type: 'subscribe', sessionId, create: true });
    send({ type: 'command', id: 'stop', sessionId: 'running', command: { type: 'stop' } });
    await until(() => context.signal.aborted);
    expect(statuses(), 'Stop did not wait for the frame that needs Redis').to.deep.equal([]);
    const refused = await refusal(idle.session.dispatch(prompt('Unsaved')));
    expect(refused.message).to.include('has not answered');
    await until(async () => (await health()) === 503);
    expect((await request('GET', '/sessions')).status).to.equal(503);
    expect((await until(() => statuses()[0])).status.connection).to.equal('offline');

    server.thaw();
    await until(async () => (await health()) === 200);
    await until(() => statuses().at(-1).status.connection === 'online');
    expect(await running.session.send('Two')).to.equal(true);
  });

  it('says so on /health even when there is nothing to save', async (test) => {
    const { server, member } = await cluster(test);
    const { request } = await member();
    server.freeze();
    await until(async () => (await request('GET', '/health')).status === 503);
    expect((await refusal(openRedisStore(server.url))).message).to.include('has not answered');
  });

  it('ends a run whose only clients are on another daemon, since their Stop cannot come', async (test) => {
    const { server, member } = await cluster(test);
    const [owner, relay] = [await member(), await member()];
    const own = await owner.join('near');
    await own.session.send('One');
    await owner.daemon.sessions.create({ id: 'far', title: 'Opened by its owner' });
    const { session } = await relay.join('far');
    await session.send('One');
    const [near, far] = [await owner.run(0), await owner.run(1)];
    server.freeze();
    expect((await refusal(session.dispatch({ type: 'stop' }))).code).to.equal('storage');
    await until(() => far.context.signal.aborted);
    expect(near.context.signal.aborted).to.equal(false);
  });

  it('does not regenerate again when the owner dies before it has answered', async (test) => {
    const { member } = await cluster(test);
    const [owner, relay] = [await member(2000), await member(2000)];
    const first = await owner.join();
    await first.session.send('One');
    const { output } = await owner.run(0);
    output.next(say('First'));
    output.complete();
    const { session, now } = await relay.join();
    // The owner is cut off as its second run begins, which is stored but not yet acknowledged.
    const push = owner.runs.push.bind(owner.runs);
    owner.runs.push = (run) => ((owner.link.isDown = true), owner.link.cut(), push(run));
    const refused = await refusal(session.dispatch({ type: 'regenerate' }));
    expect(refused.code).to.equal('unconfirmed');
    await until(() => now().messages[1]?.outcome === 'interrupted');
    expect([owner.runs.length, relay.runs.length]).to.deep.equal([2, 0]);
    expect(now().shelved.map(textOf)).to.deep.equal(['First']);
  });

  it('shows the prompts that a dead owner had queued as waiting, and sends them when asked', async (test) => {
    const { member } = await cluster(test);
    const [owner, heir] = [await member(2000), await member(2000)];
    const { session } = await owner.join();
    for (const text of ['One', 'Two']) await session.send(text);
    owner.link.isDown = true;
    owner.link.cut();
    await until(async () => (await heir.daemon.sessions.list())[0].activity === 'waiting');
    const next = await heir.join();
    expect([next.now().queuePaused, next.now().queue[0].text]).to.deep.equal([true, 'Two']);
    expect(heir.runs).to.have.length(0);
    await next.session.dispatch({ type: 'queue.resume' });
    expect(textOf((await heir.run(0)).request.messages.at(-1))).to.equal('Two');
  });
});
