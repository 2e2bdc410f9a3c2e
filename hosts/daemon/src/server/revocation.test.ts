import { once } from 'node:events';
import { describe, it } from 'node:test';
import { expect } from 'chai';
import { memoryStore } from '#hub';
import { createEngine } from '#core';
import { say } from '#core/testing/manual-runner.js';
import { refusal, until } from '../../../../test/support/until.js';
import { embedDaemon } from '../testing/embedded.js';

const prompt = (text: string) => ({ type: 'send', prompt: { id: text, text } });
const bob = { cookie: 'bob' };

/** Bob follows the session `s` in every way that there is. */
async function followed(test, options = {}) {
  const rights = { isSignedIn: true, mayOpen: true };
  const embedded = await embedDaemon(test, {
    store: memoryStore(),
    authenticate: async () => rights.isSignedIn && { id: 'bob', mayOpen: rights.mayOpen },
    authorize: async (user) => user.mayOpen,
    ...options,
  });
  const { daemon, rawSocket, request, run } = embedded;
  await daemon.sessions.create({ id: 's' });
  const host = daemon.sessions.open('s');
  await host.dispatch(prompt('Open'));
  const { output } = await run(0);
  const { socket, send, frames } = await rawSocket(bob);
  send({ type: 'watch' });
  send({ type: 'subscribe', sessionId: 's' });
  await until(() => frames.some(({ event }) => event));
  output.next(say('Shown'));
  const streams = await Promise.all(
    ['/sessions/s/events', '/chat/s/stream'].map((path) => request('GET', path, undefined, bob)),
  );
  const texts = streams.map(() => '');
  const ended = Promise.all(
    streams.map(async ({ body }, index) => {
      for await (const text of body.pipeThrough(new TextDecoderStream())) texts[index] += text;
    }),
  );
  const heard = () => [JSON.stringify(frames), ...texts];
  await until(() => heard().every((text) => text.includes('Shown')));
  const isClosed = () => frames.some(({ status }) => status?.connection === 'closed');
  return { ...embedded, rights, host, output, socket, send, frames, ended, heard, isClosed };
}

describe('access that is revoked', { concurrency: true }, () => {
  it('ends the socket’s subscription and both streams before the next prompt', async (test) => {
    const { rights, host, output, send, frames, ended, heard, isClosed } = await followed(test);
    rights.mayOpen = false;
    await host.dispatch(prompt('Secret prompt'));
    await host.dispatch({ type: 'session.update', info: { title: 'Secret title' } });
    output.next(say('Secret reply'));
    await Promise.all([ended, until(isClosed)]);
    send({ type: 'command', id: '1', sessionId: 's', command: { type: 'stop' } });
    expect((await until(() => frames.find(({ id }) => id))).error.code).to.equal('forbidden');
    expect(heard().join()).not.to.include('Secret');
  });

  it('ends them in the middle of a reply', async (test) => {
    const { rights, output, ended, isClosed } = await followed(test, {
      limits: { heartbeatMs: 600_000 },
    });
    rights.mayOpen = false;
    const streaming = setInterval(() => output.next(say('.')), 10);
    test.after(() => clearInterval(streaming));
    await Promise.all([ended, until(isClosed)]);
  });

  it('hangs up on a user who has signed out, even if nothing happens', async (test) => {
    const { rights, socket, ended, rawSocket } = await followed(test, {
      authorize: undefined,
      limits: { heartbeatMs: 1000 },
    });
    rights.isSignedIn = false;
    await Promise.all([once(socket, 'close'), ended]);
    expect((await refusal(rawSocket(bob))).message).to.include('401');
  });

  it('tells a watcher who has signed out of no more changes', async (test) => {
    const { rights, daemon, socket, heard } = await followed(test);
    rights.isSignedIn = false;
    void daemon.sessions.create({ id: 'secret' });
    expect((await once(socket, 'close'))[0]).to.equal(1008);
    expect(heard().join()).not.to.include('secret');
  });

  it('sends a command’s events before its acknowledgement, however slow the check', async (test) => {
    const authorize = () => new Promise((resolve) => setTimeout(resolve, 20, true));
    const { send, frames } = await followed(test, { authorize });
    send({ type: 'command', id: '1', sessionId: 's', command: prompt('Next') });
    const ack = await until(() => frames.findIndex(({ type }) => type === 'ack') + 1);
    expect(frames.slice(0, ack).map(({ event }) => event?.type)).to.include('queue.put');
  });
});

describe('a refusal', () => {
  it('is the same on every route and frame, whether or not the session exists', async (test) => {
    const { daemon, request, rawSocket } = await embedDaemon(test, {
      store: memoryStore(),
      authenticate: () => 'bob',
      authorize: () => false,
    });
    await daemon.sessions.create({ id: 'there' });
    async function answersAbout(id: string) {
      const messages = [{ role: 'user', parts: [{ type: 'text', text: 'Hi' }] }];
      const calls = [
        ...['GET', 'PATCH', 'DELETE'].map((method) => [method, `/sessions/${id}`]),
        ...['messages', 'commands', 'runs/r/cancel'].map((to) => ['POST', `/sessions/${id}/${to}`]),
        ['GET', `/sessions/${id}/events`],
        ['POST', '/sessions', { id }],
        ['POST', '/chat', { id, messages }],
        ['POST', '/chat', { id, messages, trigger: 'submit-message' }],
        ['GET', `/chat/${id}/stream`],
        ['POST', `/chat/${id}/stop`],
      ];
      const answers = [];
      for (const call of calls) {
        const response = await request(...call);
        expect(response.status, call.join(' ')).to.equal(403);
        answers.push(await response.text());
      }
      const { send, frames } = await rawSocket();
      send({ type: 'subscribe', sessionId: id });
      send({ type: 'subscribe', sessionId: id, create: true });
      send({ type: 'command', id: '1', sessionId: id, command: { type: 'stop' }, epoch: 1 });
      await until(() => frames.length === 4);
      return [...answers, ...frames.map(({ status, error }) => status ?? error)];
    }
    expect(await answersAbout('there')).to.deep.equal(await answersAbout('absent'));
  });
});

describe('an error in one session', () => {
  it('fails that run alone if the runner’s event cannot be read, or the logger throws', async (test) => {
    const log = (_, event) => {
      if (event === 'run.ended') throw new Error('The log is full.');
    };
    const { join, run } = await embedDaemon(test, { store: memoryStore(), log });
    const { session, now } = await join();
    await session.send('One');
    const broken = Object.defineProperty(say(''), 'delta', { get: () => JSON.parse('{') });
    (await run(0)).output.next(broken);
    expect((await until(() => now().messages[1])).outcome).to.equal('failed');
    expect(await session.send('Two')).to.equal(true);
  });

  it('ends that subscription with its cause, and leaves the socket and the process going', async (test) => {
    // Such a value stands for any event that cannot be written, such as one too long for a string.
    const info = { state: 1n };
    const { rawSocket } = await embedDaemon(test, {
      store: memoryStore(),
      createEngine: ({ id, conversation, journal }) =>
        createEngine({
          id,
          journal,
          runner: () => [],
          conversation: id === 'bad' ? { ...conversation, info } : conversation,
        }),
    });
    const { send, frames } = await rawSocket();
    for (const sessionId of ['bad', 'good']) send({ type: 'subscribe', sessionId, create: true });
    const { status } = await until(() => frames.find(({ status }) => status?.problem));
    expect(status).to.include({ connection: 'closed' });
    expect(status.problem).to.include('could not be sent');
    await until(() => frames.some(({ sessionId, event }) => sessionId === 'good' && event));
  });
});
