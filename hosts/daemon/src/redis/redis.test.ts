import { after, before, beforeEach, describe, it } from 'node:test';
import { expect } from 'chai';
import { say, textOf } from '#core/testing/manual-runner.js';
import { flakyLink } from '../../../../test/support/flaky-link.js';
import { needsRedis, startRedis } from '../../../../test/support/redis-server.js';
import { storeContract } from '../../../../test/support/store-contract.js';
import { refusal, until } from '../../../../test/support/until.js';
import { embedDaemon } from '../testing/embedded.js';
import { connectRedis } from './connection.js';
import { redisStore } from './redis-store.js';
import { openRedisStore } from './shared-hub.js';

describe('Redis', needsRedis, () => {
  let server, admin;
  before(async () => {
    server = await startRedis();
    admin = await connectRedis(server.url);
  });
  beforeEach(() => admin.call('FLUSHALL'));
  after(() => (admin.close(), server.stop()));

  /** A daemon whose way to Redis can be cut. */
  async function member(test, leaseMs: number) {
    const link = await flakyLink(Number(new URL(server.url).port));
    const embedded = await embedDaemon(test, {
      store: await openRedisStore(link.url.replace('http', 'redis'), { leaseMs }),
    });
    test.after(link.close);
    const isolate = (isDown: boolean) => ((link.isDown = isDown), link.cut());
    return { ...embedded, ...(await embedded.join()), isolate };
  }

  storeContract(it, async () => ({
    store: redisStore(await connectRedis(server.url), 'me'),
    own: (id) => admin.call('HSET', 'liveturn:owners', id, 'me'),
  }));

  it('hands a session over when its owner is cut off, and takes no later write from that owner', async (test) => {
    const first = await member(test, 2000);
    const second = await member(test, 2000);
    await second.session.send('One');
    const { output, context } = await first.run(0);
    output.next(say('Stored'));
    await context.recorded();
    first.isolate(true);
    output.next(say(' and lost'));
    const sending = second.session.send('Two');
    await until(() => textOf(first.now().live) === 'Stored and lost');

    (await second.run(0)).output.next(say('From the second'));
    expect(await sending).to.equal(true);
    first.isolate(false);
    await until(() => context.signal.aborted && textOf(first.now().live) === 'From the second');
    await first.session.stop();
    await until(() => !first.now().run && !second.now().run);
    expect(first.now()).to.deep.equal(second.now());

    await Promise.all([first.close(), second.close()]);
    const { now } = await member(test, 2000);
    expect(now().messages.map((message) => [textOf(message), message.outcome])).to.deep.equal([
      ['One', undefined],
      ['Stored', 'interrupted'],
      ['Two', undefined],
      ['From the second', 'interrupted'],
    ]);
  });

  it('lets a client catch up on what was published while its daemon was away', async (test) => {
    const owner = await member(test, 600_000);
    const other = await member(test, 1000);
    await owner.session.send('One');
    const { output } = await owner.run(0);
    other.isolate(true);
    await until(() => other.session.state.connection === 'offline');
    output.next(say('Unheard'));
    output.complete();
    other.isolate(false);
    await until(() => other.session.state.connection === 'online' && other.now().messages[1]);
    expect(textOf(other.now().messages[1])).to.equal('Unheard');
  });

  it('lists the other sessions when the keys of one have been evicted', async () => {
    const store = redisStore(admin, 'me');
    for (const id of ['a', 'b'])
      await store.create({ id, createdAt: 1, updatedAt: 1, activity: 'idle' });
    await admin.call('DEL', 'liveturn:session:a');
    expect((await store.list({ limit: 9, offset: 0 })).map(({ id }) => id)).to.eql(['b']);
  });

  it("gives another daemon's clients a file as soon as they hear of it, and frees it with the session", async (test) => {
    const [owner, other] = [await member(test, 600_000), await member(test, 600_000)];
    const referring = await other.join('s', { references: true });
    const url = `data:image/png;base64,${'QUJD'.repeat(30_000)}`;
    await owner.session.send('Look');
    (await owner.run(0)).output.next({ type: 'file', url, mediaType: 'image/png' });
    const reference = await until(() => referring.now().live?.parts[0]?.url);
    expect(await referring.session.readStored(reference)).to.equal(url);
    expect(await until(() => other.now().live?.parts[0]?.url)).to.equal(url);
    expect((await other.client.read('s')).live.parts[0].url).to.equal(url);
    expect(await admin.call('KEYS', 'liveturn:file:*')).to.have.length(1);
    await other.client.remove('s');
    expect((await admin.call('KEYS', '*')).filter((key) => /:(files?|uses):/.test(key))).to.eql([]);
  });

  it('refuses data from a newer version, without showing the password', async () => {
    await admin.call('SET', 'liveturn:format', '3');
    expect((await refusal(openRedisStore(server.url))).message).to.include('a newer liveturn');
    expect(await admin.call('GET', 'liveturn:format')).to.equal('3');
    const withPassword = server.url.replace('//', '//user:hunter2@');
    expect((await refusal(openRedisStore(withPassword))).message)
      .to.include('cannot be used')
      .and.not.include('hunter2');
  });
});
