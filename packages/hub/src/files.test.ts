import { describe, it } from 'node:test';
import { expect } from 'chai';
import { createEngine, createSession, parseReference } from '#core';
import { manualRunner } from '#core/testing/manual-runner.js';
import { refusal, until } from '../../../test/support/until.js';
import { createHub, memoryStore } from './index.js';

const image = (fill: string, length = 40_000) => ({
  url: `data:image/png;base64,${fill.repeat(length)}`,
  mediaType: 'image/png',
});
const long = (word: string) => `${word} 🙂 \ud83d\0\n`.repeat(3000);

async function openHub(test, store = memoryStore(), engineOf = createEngine) {
  const { runner, runs } = manualRunner();
  const hub = createHub({ store, createEngine: (session) => engineOf({ ...session, runner }) });
  test.after(() => hub.close());
  async function join(id = 's', references = true) {
    await hub.create({ id });
    const session = createSession({ host: hub.open(id, undefined, undefined, { references }) });
    await until(() => session.state.conversation.cursor);
    return { session, now: () => session.state.conversation };
  }
  const logOf = async (id = 's') => JSON.stringify((await store.readLog(id)).events);
  return { hub, store, join, logOf, run: (index) => until(() => runs[index]) };
}

describe("a hub's files", () => {
  it('leave the log, and come back whole for the runner, an export and a client that wants them', async (test) => {
    const first = await openHub(test);
    const [referring, whole] = [await first.join(), await first.join('s', false)];
    const files = [
      image('A'),
      { url: `data:text/plain,${encodeURIComponent('é ').repeat(2000)}`, mediaType: 'text/plain' },
      { url: `data:image/png;base64,${'AAA\n'.repeat(9000)}`, mediaType: 'image/png' },
    ];
    await referring.session.send({ text: 'Look', files });
    const { output, context } = await first.run(0);
    [
      { type: 'tool.start', callId: 'a', name: 'exec' },
      { type: 'tool.output', callId: 'a', delta: long('printed') },
      { type: 'tool.end', callId: 'a', output: { text: long('result') } },
      { type: 'tool.start', callId: 'b', name: 'agent' },
      { type: 'tool.start', callId: 'c', name: 'read', parentCallId: 'b' },
      { type: 'tool.update', callId: 'c', output: long('early'), parentCallId: 'b' },
      { type: 'tool.end', callId: 'c', parentCallId: 'b' },
      { type: 'tool.end', callId: 'b', output: long('outdated') },
      { type: 'tool.update', callId: 'b', output: 'Corrected.' },
      { type: 'file', ...image('B') },
    ].forEach((event) => output.next(event));
    const reply = context.reply();
    expect(reply.parts[0]).to.deep.include({
      liveOutput: long('printed'),
      output: { text: long('result') },
    });
    expect([reply.parts[1].output, reply.parts[1].parts[0].output]).to.eql([
      'Corrected.',
      long('early'),
    ]);
    output.complete();
    await until(() => !whole.now().run);
    expect(whole.now().messages[1].parts).to.eql(reply.parts);
    expect(JSON.stringify(referring.now()).length).to.be.below(8000);
    await first.hub.close();
    expect((await first.logOf()).match(/printed|result|AAAAAAAA/g).length).to.be.below(200);

    const second = await openHub(test, first.store);
    expect((await second.hub.read('s')).messages).to.eql(whole.now().messages);
    const { session, now } = await second.join();
    expect(now().messages).to.eql(referring.now().messages);
    expect(await session.readStored(now().messages[0].parts[0].url)).to.equal(files[0].url);
    await session.send('Again');
    expect((await second.run(0)).request.messages.slice(0, 2)).to.eql(whole.now().messages);
  });

  it('are given whole to a run that takes a queued prompt, after a restart too', async (test) => {
    const first = await openHub(test);
    const before = await first.join();
    await before.session.send('Go');
    await before.session.send({ text: 'Next', files: [image('A')] });
    await before.session.send({ text: 'This too', files: [image('B')], steer: true });
    await first.hub.close();

    const second = await openHub(test, first.store);
    const { session } = await second.join();
    await session.dispatch({ type: 'queue.resume' });
    const { request, context } = await second.run(0);
    expect(request.messages.at(-1).parts[0].url).to.equal(image('A').url);
    expect(context.takeSteering()[0].files).to.eql([image('B')]);
  });

  it('may be referred to by an edit, but not from another session', async (test) => {
    const { join, run } = await openHub(test);
    const [own, other] = [await join('own'), await join('other')];
    await own.session.send({ id: 'p', text: 'Look', files: [image('A')] });
    (await run(0)).output.complete();
    const files = [own.now().messages[0].parts[0]];
    await own.session.send({ text: 'Look closer', files, replaces: 'p' });
    expect((await run(1)).request.messages[0].parts[0].url).to.equal(image('A').url);
    expect(await other.session.send({ text: 'Mine now', files })).to.equal(false);
    expect((await refusal(other.session.readStored(files[0].url))).code).to.equal('not-found');
  });

  it('are stored before the events that refer to them, and kept while that fails', async (test) => {
    const store = memoryStore();
    let isFull = true;
    const writeFiles = (files) =>
      isFull ? Promise.reject(new Error('Full')) : store.writeFiles(files);
    const { hub, join, logOf } = await openHub(test, { ...store, writeFiles });
    const { session, now } = await join();
    expect(await session.send({ text: 'Look', files: [image('A')] })).to.equal(false);
    const { url } = now().messages[0].parts[0];
    expect([await logOf(), await session.readStored(url)]).to.eql(['[]', image('A').url]);
    isFull = false;
    await hub.close();
    expect(await logOf()).to.include(url);
    expect(await store.readFile('s', parseReference(url).hash)).to.have.length(30_000);
  });

  const withoutFiles = ({ writeFiles, readFile, ...store }) => store;
  const withOwnJournal = ({ journal: { append, flush }, ...options }) =>
    createEngine({ ...options, journal: { append, flush } });
  for (const [title, storeOf, engineOf] of [
    ['a store that has no place for them', withoutFiles, createEngine],
    ['an engine that does not take them up', (store) => store, withOwnJournal],
  ] as const) {
    it(`stay in the log with ${title}, until a hub can move them out`, async (test) => {
      const store = memoryStore();
      for (const text of ['One', 'Two']) {
        const { hub, join, run } = await openHub(test, storeOf(store), engineOf);
        await (await join()).session.send({ text, files: [image('A')] });
        expect((await run(0)).request.messages[0].parts[0].url).to.equal(image('A').url);
        await hub.close();
      }
      const { hub, logOf } = await openHub(test, store);
      expect(await logOf()).to.include(image('A').url);
      const { messages } = await hub.read('s');
      expect([messages.length, messages[2].parts[0].url]).to.eql([4, image('A').url]);
      await hub.close();
      expect((await logOf()).length).to.be.below(3000);
      expect((await (await openHub(test, store)).hub.read('s')).messages).to.eql(messages);
    });
  }
});

it('refuses a prompt that would make the queue too large, and takes it once there is room', async () => {
  const engine = createEngine({ runner: manualRunner().runner });
  const stored = { url: `stored:${'0'.repeat(64)}:28000000`, mediaType: 'image/png' };
  const send = (id, file) =>
    engine.dispatch({ type: 'send', prompt: { id, text: '', files: [file] } });
  await send('running', stored);
  await send('first', image('A', 28_000_000));
  await send('second', stored);
  expect((await refusal(send('third', stored))).message).to.include('queue can hold at most 48 MB');
  await engine.dispatch({ type: 'queue.remove', promptId: 'first' });
  await send('third', stored);
  expect(engine.conversation.queue.map(({ id }) => id)).to.eql(['second', 'third']);
});
