import { describe, it } from 'node:test';
import { expect } from 'chai';
import { createSession } from '#core';
import { manualRunner, say, textOf } from '#core/testing/manual-runner.js';
import { sse } from '#protocols/testing/streams.js';
import { httpRunner } from '#sources';
import { serve, until } from '#transports/testing/sessions.js';
import { createDirectory } from './index.js';

function database(rows = new Map()) {
  const archive = {
    rows,
    isDown: false,
    list: async () => [...rows].map(([id, json]) => ({ id, ...JSON.parse(json) })),
    load: async (id) => rows.get(id) && JSON.parse(rows.get(id)),
    async save(id, saved) {
      if (archive.isDown) throw new Error('The database is down.');
      rows.set(id, JSON.stringify(saved));
    },
    remove: async (id) => void rows.delete(id),
    stored: (id = 'chat') => JSON.parse(rows.get(id) ?? 'null'),
    /** What a page finds if this one dies now. */
    afterReload: () => database(new Map(rows)),
  };
  return archive;
}

async function tab(test, archive, runner, options = {}) {
  const directory = createDirectory({ archive, runner });
  const session = createSession({ host: directory.open('chat'), ...options });
  test.after(() => (session.close(), directory.close()));
  await until(() => session.state.connection !== 'connecting');
  const now = () => session.state.conversation;
  const ended = () => until(() => !now().run && now().messages.at(-1));
  return { directory, session, now, ended, texts: () => now().messages.map(textOf) };
}

const echo = ({ messages }) => [say(`re ${textOf(messages.at(-1))}`)];
const isSaved = (archive, text) =>
  until(() => archive.stored()?.activity === 'idle' && archive.rows.get('chat').includes(text));

describe('a directory over an archive', () => {
  it('stores a chat from its first prompt, with a version and a title, and opens it again', async (test) => {
    const archive = database();
    const { directory, session } = await tab(test, archive, echo);
    const changes = [];
    directory.changes.subscribe((change) => changes.push(change.session?.activity ?? change.type));
    await directory.create();
    expect(await directory.list()).to.eql([]);
    await session.send('Hello');
    await isSaved(archive, 're Hello');
    expect(archive.stored()).to.include({ version: 1, title: 'Hello' });
    expect((await directory.list())[0]).to.include({
      id: 'chat',
      title: 'Hello',
      activity: 'idle',
    });
    expect((await tab(test, archive.afterReload(), echo)).texts()).to.eql(['Hello', 're Hello']);
    await directory.remove('chat');
    expect([archive.rows.size, session.state.connection]).to.eql([0, 'closed']);
    expect(changes).to.include.members(['running', 'idle', 'removed']);
  });

  it('lets a run go on when nobody shows it', async (test) => {
    const archive = database();
    const { runner, runs } = manualRunner();
    const { directory, session } = await tab(test, archive, runner);
    await session.send('Hello');
    session.close();
    const { output } = await until(() => runs[0]);
    expect((await directory.list())[0].activity).to.equal('running');
    output.next(say('Still here'));
    output.complete();
    await isSaved(archive, 'Still here');
  });

  it('shows a save that fails, answers all the same, and saves later', async (test) => {
    const archive = Object.assign(database(), { isDown: true });
    const { directory, session, ended } = await tab(test, archive, echo);
    await session.send('Hello');
    expect(textOf(await ended())).to.equal('re Hello');
    expect(session.state.problem).to.contain('The database is down.');
    expect(await directory.list()).to.have.length(1);
    archive.isDown = false;
    await isSaved(archive, 're Hello');
    await until(() => !session.state.problem);
  });

  it('lets two devices write to one chat, in turn or at once, and loses neither', async (test) => {
    const archive = database();
    const slow = manualRunner();
    const [one, two] = [await tab(test, archive, echo), await tab(test, archive, slow.runner)];
    await one.session.send('a');
    await isSaved(archive, 're a');
    await two.session.send('b');
    const { request, output } = await until(() => slow.runs[0]);
    expect(request.messages.map(textOf)).to.eql(['a', 're a', 'b']);
    await one.session.dispatch({ type: 'session.update', info: { title: 'Renamed' } });
    await one.session.send('c');
    await isSaved(archive, 're c');
    output.next(say('re b'));
    output.complete();
    await isSaved(archive, 're b');
    const { title, messages } = archive.stored();
    expect([title, messages.map(textOf).sort()]).to.eql([
      'Renamed',
      ['a', 'b', 'c', 're a', 're b', 're c'],
    ]);
    expect(messages.find((message) => textOf(message) === 're b').outcome).to.equal('done');
  });

  it('keeps its own messages when the archive answers with an old copy', async (test) => {
    const archive = database();
    const { session, texts } = await tab(test, archive, echo);
    await session.send('a');
    await isSaved(archive, 're a');
    const old = archive.stored();
    await session.send('b');
    await isSaved(archive, 're b');
    archive.load = async () => old;
    await session.send('c');
    await isSaved(archive, 're c');
    expect(texts()).to.eql(['a', 're a', 'b', 're b', 'c', 're c']);
  });

  for (const [saved, cause] of [
    [{ version: 2, messages: [] }, 'version 2'],
    [{ version: 1, messages: [{ id: 'a', role: 'user' }] }, 'parts'],
    ['{"version":1}', 'should parse'],
  ]) {
    it(`refuses what it cannot read, and leaves it alone: ${cause}`, async (test) => {
      const archive = database(new Map([['chat', JSON.stringify(saved)]]));
      const { session } = await tab(test, archive, echo);
      expect(session.state.problem).to.contain(cause);
      expect([await session.send('Hi'), archive.stored()]).to.eql([false, saved]);
    });
  }
});

describe('after a reload', () => {
  const start = { type: 'start', messageId: 'server-1' };
  const text = (delta) => [
    { type: 'text-start', id: 't' },
    { type: 'text-delta', id: 't', delta },
  ];
  const finish = { type: 'finish' };

  it('a pending approval can be answered, and the reply goes on', async (test) => {
    const call = { toolCallId: 'c', toolName: 'pay', input: { sum: 5 } };
    const { url, requests } = await serve(
      test,
      (_, count) =>
        new Response(
          count === 1
            ? sse(
                start,
                { type: 'tool-input-available', ...call },
                { type: 'tool-approval-request', approvalId: 'ask', toolCallId: 'c' },
                finish,
              )
            : sse(
                start,
                { type: 'tool-output-available', toolCallId: 'c', output: 'paid' },
                ...text('Done.'),
                finish,
              ),
        ),
    );
    const archive = database();
    await (await tab(test, archive, httpRunner(url))).session.send('Pay');
    await until(() => archive.stored()?.activity === 'waiting');

    const { session, now, ended } = await tab(test, archive.afterReload(), httpRunner(url));
    expect([now().asks[0].id, requests.length]).to.eql(['ask', 1]);
    await session.answer('ask', { approved: true });
    const reply = await ended();
    expect(reply).to.include({ id: 'server-1', outcome: 'done' });
    expect([textOf(reply), now().messages.length]).to.eql(['Done.', 2]);
    expect(requests[1].body.messages[1].parts.at(-1).approval).to.include({
      id: 'ask',
      approved: true,
    });
  });

  it('a call that waits for its card can be answered, once', async (test) => {
    const call = { type: 'tool-input-available', toolCallId: 'c', toolName: 'seat', input: {} };
    const { url, requests } = await serve(
      test,
      (_, count) =>
        new Response(
          count === 1 ? sse(start, call, finish) : sse(start, ...text('Seated.'), finish),
        ),
    );
    const archive = database();
    await (await tab(test, archive, httpRunner(url))).session.send('Seat me');
    await until(() => archive.stored()?.activity === 'waiting');

    const { session, now, ended } = await tab(test, archive.afterReload(), httpRunner(url));
    const [{ id }] = now().asks;
    const results = await Promise.allSettled(
      ['1A', '2B'].map((output) => session.answer(id, { output })),
    );
    expect(results.map(({ status }) => status)).to.eql(['fulfilled', 'rejected']);
    expect([textOf(await ended()), requests.length]).to.eql(['Seated.', 2]);
    expect(requests[1].body.messages[1].parts.at(-1).output).to.equal('1A');
  });

  it('a runner that starts over is not asked twice, but is asked anything new', async (test) => {
    async function* runner(_, { ask }) {
      await ask({ id: 'first', kind: 'approval', name: 'pay' });
      await ask({ id: 'second', kind: 'approval', name: 'pay' });
      yield say('Done.');
    }
    const archive = database();
    await (await tab(test, archive, runner)).session.send('Pay');
    await until(() => archive.stored()?.activity === 'waiting');
    const { session, now } = await tab(test, archive.afterReload(), runner);
    await session.answer('first', { approved: true });
    await until(() => now().asks[0]?.id === 'second');
  });

  it("a page's tool that had begun is not run again", async (test) => {
    const runner = async function* (_, { ask }) {
      yield say('Buying');
      await ask({ id: 'a', kind: 'tool', name: 'buy' });
    };
    let count = 0;
    const tools = { buy: () => (count++, new Promise(() => {})) };
    const archive = database();
    await (await tab(test, archive, runner, { tools })).session.send('Buy');
    await until(() => count === 1);
    const { ended } = await tab(test, archive.afterReload(), runner, { tools });
    expect([(await ended()).outcome, count]).to.eql(['interrupted', 1]);
  });

  const rejoins = {
    'rejoins if the backend can resume': [
      () => new Response(sse(start, ...text('Half and whole'), finish)),
      'Half and whole',
      'done',
    ],
    'keeps its text if there is nothing to resume': [
      () => new Response(null, { status: 204 }),
      'Half',
      'interrupted',
    ],
    'keeps its text if the backend fails': [
      () => new Response('No.', { status: 500 }),
      'Half',
      'interrupted',
    ],
  };
  for (const [name, [resume, words, outcome]] of Object.entries(rejoins)) {
    it(`a live reply ${name}`, async (test) => {
      const { url } = await serve(test, ({ method }) =>
        method === 'GET'
          ? resume()
          : new Response(
              new ReadableStream({
                start: (stream) =>
                  stream.enqueue(new TextEncoder().encode(sse(start, ...text('Half')))),
              }),
            ),
      );
      const archive = database();
      await (await tab(test, archive, httpRunner(url))).session.send('Write');
      await until(() => archive.rows.get('chat').includes('Half'));
      const { ended, texts } = await tab(test, archive.afterReload(), httpRunner(url));
      expect([(await ended()).outcome, texts()]).to.eql([outcome, ['Write', words]]);
    });
  }

  it('no other runner is called unasked', async (test) => {
    const { runner, runs } = manualRunner();
    const archive = database();
    await (await tab(test, archive, runner)).session.send('Write');
    await until(() => runs[0]);
    const { ended } = await tab(test, archive.afterReload(), runner);
    expect([(await ended()).outcome, runs.length]).to.eql(['interrupted', 1]);
  });
});
