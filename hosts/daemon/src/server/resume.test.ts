import { once } from 'node:events';
import { describe, it } from 'node:test';
import { expect } from 'chai';
import { createEngine, emptyConversation, reduceConversation } from '#core';
import { say, textOf } from '#core/testing/manual-runner.js';
import { flakyLink } from '../../../../test/support/flaky-link.js';
import { temporaryFolder } from '../../../../test/support/loopback.js';
import { until } from '../../../../test/support/until.js';
import { createHub } from '#agent';
import { openSqliteStore } from '../index.js';
import { embedDaemon } from '../testing/embedded.js';

const stateOf = (frames) =>
  frames.flatMap(({ event }) => event ?? []).reduce(reduceConversation, emptyConversation);

async function behindLink(test, options = {}) {
  const embedded = await embedDaemon(test);
  const link = await flakyLink(embedded.site.port);
  test.after(link.close);
  return { link, ...embedded, ...(await embedded.join('s', { address: link.url, ...options })) };
}

describe('the socket', () => {
  it('carries lifecycle and output on their channels, and the cancel route ends the run', async (test) => {
    const { rawSocket, request, run } = await embedDaemon(test);
    const { send, frames } = await rawSocket();
    send({ type: 'subscribe', sessionId: 's', create: true });
    await until(() => stateOf(frames).cursor);
    expect((await request('POST', '/sessions/s/messages', { text: 'Hi' })).status).to.equal(202);
    const {
      output,
      context,
      request: { runId },
    } = await run(0);
    output.next(say('Half'));
    const cancel = async (id) => (await request('POST', `/sessions/s/runs/${id}/cancel`)).json();
    expect([await cancel(runId), context.signal.aborted, await cancel(runId)]).to.deep.equal([
      { cancelled: true },
      true,
      { cancelled: false },
    ]);
    expect((await cancel('other')).error.code).to.equal('not-found');
    await until(() => !stateOf(frames).run);
    const channels = Object.fromEntries(
      frames.flatMap(({ event, channel }) => (event ? [[event.type, channel]] : [])),
    );
    expect(channels).to.include({
      'run.started': 'events',
      'message.delta': 'output',
      'run.ended': 'events',
    });
  });

  it('runs a command once, however often its id is sent', async (test) => {
    const { rawSocket, join, run, runs } = await embedDaemon(test);
    const { session, now } = await join();
    await session.send('Hi');
    (await run(0)).output.error(new Error('Try again'));
    const frame = { type: 'command', id: 'once', sessionId: 's', command: { type: 'regenerate' } };
    for (const attempt of [1, 2]) {
      const { send, frames } = await rawSocket();
      send(frame);
      expect(await until(() => frames[1]), `attempt ${attempt}`).to.deep.equal({
        type: 'ack',
        id: 'once',
      });
      (await run(1)).output.error(new Error('And again'));
    }
    await until(() => now().shelved.length && !now().run);
    expect(runs).to.have.length(2);
  });

  it('gives a client that comes back just what it missed, and sends what it typed meanwhile', async (test) => {
    const { link, session, now, run } = await behindLink(test);
    await session.send('One');
    const { output } = await run(0);
    const types = [];
    session.events.subscribe(({ type }) => types.push(type));
    link.isDown = true;
    link.cut();
    await until(() => session.state.connection === 'offline');
    output.next(say('Missed'));
    const sending = session.send('Two');
    expect(session.state.unsent.map(({ prompt }) => prompt.text)).to.deep.equal(['Two']);
    link.isDown = false;
    expect(await sending).to.equal(true);
    await until(() => now().queue.length);
    expect(types).to.deep.equal(['snapshot', 'message.delta', 'queue.put']);
  });

  it('notices a socket that died without closing (T9)', async (test) => {
    const { link, session, now, run } = await behindLink(test, { heartbeatMs: 300 });
    await session.send('One');
    link.freeze();
    (await run(0)).output.next(say('Heard after all'));
    await until(() => textOf(now().live) === 'Heard after all');
  });

  it('drops a client that no longer answers', async (test) => {
    const { site, rawSocket } = await embedDaemon(test, { limits: { heartbeatMs: 50 } });
    const [[accepted], { socket }] = await Promise.all([
      once(site.server, 'connection'),
      rawSocket(),
    ]);
    socket.pause();
    await until(() => accepted.destroyed);
  });

  it('buffers little for a slow client, holds nobody up, and lets it catch up', async (test) => {
    const { site, rawSocket, join, run } = await embedDaemon(test, {
      limits: { backlogBytes: 100_000 },
    });
    const [[accepted], slow] = await Promise.all([once(site.server, 'connection'), rawSocket()]);
    const { session, now } = await join();
    slow.send({ type: 'subscribe', sessionId: 's' });
    await until(() => stateOf(slow.frames).cursor);
    slow.socket.pause();
    await session.send('Go');
    const { output } = await run(0);
    for (let count = 0; count < 300; count++) output.next(say(String(count).padEnd(50_000)));
    output.complete();
    await until(() => now().messages[1]);
    expect(accepted.writableLength).to.be.within(1, 200_000);
    slow.socket.resume();
    await until(() => slow.frames.at(-1).event?.seq === now().cursor!.seq);
    expect(stateOf(slow.frames)).to.deep.equal(now());
  });
});

describe('a long history', () => {
  it('opens as its end, pages backwards, and stays right when an old message is edited', async (test) => {
    const { daemon, join } = await embedDaemon(test, { runner: () => [say('ok')] });
    const writer = await join();
    for (let count = 0; count < 130; count++)
      await writer.session.send({ id: `p${count}`, text: 'Hi' });
    await until(() => writer.now().messages.length === 260);
    const [paging, idle] = [await join(), await join()];
    expect([paging.now().messages.length, paging.now().hasOlder]).to.deep.equal([100, true]);
    while (paging.now().hasOlder)
      await paging.session.dispatch({ type: 'history.load', before: paging.now().messages[0].id });
    expect(paging.now()).to.deep.equal(await paging.client.read('s'));

    await paging.session.send({ text: 'Edited', replaces: 'p3' });
    await until(() => idle.now().messages.length === 8);
    expect(idle.now()).to.deep.equal(await daemon.sessions.read('s'));
  });
});

describe('the hub', () => {
  it('unloads a session only once it is idle, unwatched and stored', async (test) => {
    const store = await openSqliteStore(temporaryFolder());
    let finish;
    const runner = () => new Promise((resolve) => (finish = () => resolve(say('Done'))));
    const unloaded = [];
    const hub = createHub({
      store,
      idleMs: 1,
      onUnload: (id) => unloaded.push(id),
      createEngine: (session) => createEngine({ ...session, runner }),
    });
    test.after(() => hub.close().then(store.close));
    for (const id of ['busy', 'idle']) await hub.create({ id });
    const host = hub.open('busy');
    await host.dispatch({ type: 'send', prompt: { id: 'p', text: 'Go' } });
    host.close();
    await hub.read('idle');
    await until(() => unloaded.length && finish);
    expect(unloaded).to.deep.equal(['idle']);
    finish();
    await until(() => unloaded.length === 2);
    expect((await hub.read('busy')).messages.map(textOf)).to.deep.equal(['Go', 'Done']);
  });
});

describe('server-sent events', () => {
  async function readEvents(response: Response, count: number) {
    let text = '';
    for await (const chunk of response.body!.pipeThrough(new TextDecoderStream())) {
      if ((text += chunk).split('\n\n').length > count) break;
    }
    return [...text.matchAll(/^id: (.*)\ndata: (.*)$/gm)].map(([, id, data]) => ({
      id,
      ...JSON.parse(data),
    }));
  }

  it('begin with a snapshot, or resume from Last-Event-ID', async (test) => {
    const { request, join, run } = await embedDaemon(test);
    await (await join()).session.send('Hi');
    const { output } = await run(0);
    const open = (headers?) => request('GET', '/sessions/s/events', undefined, headers);
    const [snapshot] = await readEvents(await open(), 1);
    output.next(say('a'));
    const resumed = await open({ 'last-event-id': snapshot.id });
    output.next(say('b'));
    expect([
      snapshot.type,
      ...(await readEvents(resumed, 2)).map(({ delta }) => delta),
    ]).to.deep.equal(['snapshot', 'a', 'b']);
    expect(
      textOf((await readEvents(await open({ 'last-event-id': '1-999' }), 1))[0].conversation.live),
    ).to.equal('ab');
  });
});

describe('several tabs on one session', () => {
  it("run a page's tool once between them", async (test) => {
    const { join, run } = await embedDaemon(test);
    const tabs = [await join(), await join(), await join()];
    let count = 0;
    for (const { session } of tabs) session.addTool({ name: 'buy', run: () => ++count });
    await tabs[0].session.send('Buy it');
    const { request, context, output } = await run(0);
    expect(request.tools).to.eql([{ name: 'buy' }]);
    expect(await context.ask({ id: 'a', kind: 'tool', name: 'buy' })).to.eql({ output: 1 });
    output.complete();
    await until(() => tabs.every(({ now }) => now().messages.length === 2));
    expect(count).to.equal(1);
  });

  it('see a kind of ask that only a newer host knows', async (test) => {
    const { join, run } = await embedDaemon(test);
    const { session, now } = await join();
    await session.send('Sign it');
    void (await run(0)).context.ask({ id: 'a', kind: 'signature' });
    await until(() => now().asks[0]);
    for (const { asks } of [now(), (await join()).now()])
      expect(asks[0].kind).to.equal('signature');
  });
});
