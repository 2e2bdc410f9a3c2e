import { describe, it } from 'node:test';
import { expect } from 'chai';
import { of } from 'rxjs';
import { createRoster } from '#agent';
import { say, textOf } from '#core/testing/manual-runner.js';
import { memoryStore } from '#hub';
import { memoryWorkspace } from '#patch';
import { until } from '../../../../test/support/until.js';
import { embedDaemon } from '../testing/embedded.js';

const prompt = (text: string) => ({ type: 'send', prompt: { id: text, text } });
const authenticate = ({ headers }) => headers.cookie && { id: headers.cookie, seenAt: Date.now() };

/** Its model notes down whatever follows "Note", and keeps each request. */
async function withRoster(test, options = {}) {
  const store = memoryStore();
  const requests = [];
  function model({ messages }) {
    requests.push(JSON.stringify(messages));
    const [, text] = /^Note (.+)/.exec(textOf(messages.at(-1))) ?? [];
    if (!text) return of({ type: 'message.start' }, say('Done'));
    const call = { callId: `c${requests.length}`, name: 'mem', input: { action: 'add', text } };
    return of(
      { type: 'message.start' },
      { type: 'tool.start', ...call },
      { type: 'tool.ready', ...call },
    );
  }
  const openPlace = () => ({ workspace: memoryWorkspace({}) });
  const roster = createRoster({ store, model: () => model, workspace: 'w', openPlace });
  const { createEngine } = roster;
  const embedded = await embedDaemon(test, { store, createEngine, authenticate, ...options });
  /** Gives the last request that the prompt led to. */
  async function tell(cookie: string, id: string, text: string) {
    const messages = [{ role: 'user', parts: [{ type: 'text', text }] }];
    const headers = { cookie, accept: 'application/json' };
    expect((await embedded.request('POST', '/chat', { id, messages }, headers)).status).to.equal(
      200,
    );
    return requests.at(-1);
  }
  return { ...embedded, store, roster, tell };
}

describe('notes', () => {
  it('follow their user from session to session, and reach nobody else', async (test) => {
    const { tell, roster } = await withRoster(test);
    await tell('alice', 'a-1', 'Note my salary');
    expect(await tell('bob', 'b-1', 'Hello')).not.to.include('salary');
    expect(await tell('alice', 'a-2', 'Hello')).to.include('salary');
    expect(await roster.memory('assistant', { action: 'show' }, ['alice'])).to.equal('my salary');
  });

  it('of a shared session are the group’s, and an onlooker’s Stop shares nothing', async (test) => {
    const { tell, request } = await withRoster(test);
    await tell('alice', 'both', 'Hello');
    await tell('alice', 'own', 'Note my salary');
    await request('POST', '/chat/own/stop', {}, { cookie: 'bob' });
    await tell('alice', 'own', 'Note my rent');
    expect(await tell('bob', 'both', 'Note our plan')).not.to.include('salary');
    expect(await tell('alice', 'new', 'Hello'))
      .to.include('rent')
      .and.not.include('plan');
  });

  it('from before there were users stay with the sessions that have none', async (test) => {
    const authenticate = ({ headers }) => headers.cookie === 'anyone' || headers.cookie;
    const { tell, store } = await withRoster(test, { authenticate });
    await store.writeNote('memory:assistant', 'An old note');
    expect(await tell('anyone', 'one', 'Hello')).to.include('An old note');
    expect(await tell('bob', 'two', 'Hello')).not.to.include('An old note');
  });

  for (const [kind, options] of Object.entries({
    'has no id': { authenticate: ({ headers }) => ({ profile: { mail: headers.cookie } }) },
    'is named by identify': {
      authenticate: ({ headers }) => ({ id: 1, team: headers.cookie }),
      identify: ({ id, team }) => `${team}/${id}`,
    },
  })) {
    it(`are kept apart for a user who ${kind}`, async (test) => {
      const { tell } = await withRoster(test, options);
      await tell('alice', 'a-1', 'Note my salary');
      expect(await tell('bob', 'b-1', 'Hello')).not.to.include('salary');
      expect(await tell('alice', 'a-2', 'Hello')).to.include('salary');
    });
  }
});

describe('users at one address', () => {
  it('have their own command ids in a session that they share', async (test) => {
    const { rawSocket, daemon } = await embedDaemon(test, { store: memoryStore(), authenticate });
    for (const [cookie, text] of [
      ['alice', 'One'],
      ['bob', 'Two'],
      ['alice', 'A repeat'],
    ]) {
      const { send, frames } = await rawSocket({ cookie });
      send({ type: 'subscribe', sessionId: 's', create: true });
      send({ type: 'command', id: 'c0', sessionId: 's', command: prompt(text) });
      await until(() => frames.some(({ type }) => type === 'ack'));
    }
    const { messages, queue } = await daemon.sessions.read('s');
    expect([...messages, ...queue].map(({ id }) => id)).to.deep.equal(['One', 'Two']);
  });

  it('have their own rate limits, which more sockets do not raise', async (test) => {
    const { request, rawSocket } = await embedDaemon(test, {
      store: memoryStore(),
      authenticate,
      limits: { perSecond: 1 },
    });
    const [first, second] = [await rawSocket({ cookie: 'a' }), await rawSocket({ cookie: 'a' })];
    await until(
      async () => (await request('GET', '/sessions', undefined, { cookie: 'a' })).status === 429,
    );
    expect((await request('GET', '/sessions', undefined, { cookie: 'b' })).status).to.equal(200);
    const other = await rawSocket({ cookie: 'b' });
    const refusals = ({ frames }) => frames.filter(({ error }) => error?.code === 'rate').length;
    const sockets = [first, second, other];
    for (const { send } of sockets) for (let count = 0; count < 5; count++) send({ type: 'ping' });
    await until(() => sockets.every(({ frames }) => frames.length === 6));
    expect([refusals(first) + refusals(second) > 0, refusals(other)]).to.deep.equal([true, 0]);
  });
});

describe('prompts that were queued at a crash', () => {
  it('are listed as waiting, outlast another restart unsent, and go when asked', async (test) => {
    const store = memoryStore();
    const dying = { ...store };
    const before = await embedDaemon(test, { store: dying });
    const { session } = await before.join();
    for (const text of ['One', 'Two', 'Three']) await session.send(text);
    dying.write = async () => [];
    await before.close();

    const unopened = await embedDaemon(test, { store });
    const listed = async ({ daemon }) => (await daemon.sessions.list())[0];
    expect(await listed(unopened)).to.include({ activity: 'waiting', queued: 2 });
    await unopened.join();
    expect(await listed(unopened)).to.include({ activity: 'waiting', queued: 2 });
    await unopened.close();

    const after = await embedDaemon(test, { store });
    const again = await after.join();
    expect(again.now().queue.map(({ text }) => text)).to.deep.equal(['Two', 'Three']);
    expect([...unopened.runs, ...after.runs]).to.deep.equal([]);
    await again.session.dispatch({ type: 'queue.resume' });
    expect(textOf((await after.run(0)).request.messages.at(-1))).to.equal('Two');
  });
});
