import { expect } from 'chai';
import * as core from 'liveturn';
import { attachDaemon } from 'liveturn/daemon';
import { memoryStore } from 'liveturn/hub';
import * as sources from 'liveturn/sources';
import { describe, it } from 'node:test';
import { WebSocket } from 'ws';
import { eventsOfANewerHost } from '#core/testing/newer-host.js';
import { flakyLink } from '../../support/flaky-link.js';
import { serveOnLoopback } from '../../support/loopback.js';
import { refusal, until } from '../../support/until.js';
import * as released from './fixtures/cc690ce/client.js';
import { daemonFor, expectIncludes, nextAsk, replyAfter, replyTo } from './support.js';

const today = { ...core, ...sources };

/** A session that must end its test with no diagnostics. */
function sessionOn(test, kit, host) {
  const session = kit.createSession({ host });
  const diagnostics = [];
  session.diagnostics.subscribe((diagnostic) => diagnostics.push(diagnostic));
  test.after(() => (session.close(), expect(diagnostics).to.deep.equal([])));
  return session;
}

const answerNext = async (session) =>
  session.answer((await nextAsk(session)).id, { approved: true });
const isWriting = (session) =>
  until(() => session.state.conversation.live?.parts.some(({ text }) => text));

describe("the released client, with today's daemon", { concurrency: 2 }, () => {
  it('lists, creates, sends, approves, reconnects, stops and removes', async (test) => {
    const daemon = await daemonFor(test);
    const link = await flakyLink(Number(new URL(daemon.origin).port));
    const client = released.connectDaemon(link.url, {
      WebSocket,
      token: daemon.token,
      retryMs: 20,
    });
    test.after(() => (client.close(), link.close()));
    const changes = [];
    client.changes.subscribe((change) => changes.push(change));
    expect(await client.list()).to.deep.equal([]);
    const { id } = await client.create({ title: 'Old page' });
    expectIncludes(await client.list(), [{ id, title: 'Old page', activity: 'idle' }]);

    const session = sessionOn(test, released, client.open(id));
    const edit = await replyAfter(session, () =>
      session.send('Edit a file').then(() => answerNext(session)),
    );
    expect(edit.outcome).to.equal('done');
    expectIncludes(session.state.conversation.patches, [{ status: 'applied' }]);

    await session.send('Write at length');
    await isWriting(session);
    link.isDown = true;
    link.cut();
    await until(() => session.state.connection === 'offline');
    link.isDown = false;
    expect((await replyAfter(session, () => session.stop())).outcome).to.equal('interrupted');
    const { messages } = JSON.parse(JSON.stringify(session.state.conversation));
    expectIncludes((await client.read(id)).messages, messages);

    await client.remove(id);
    await until(() => changes.some((change) => change.type === 'removed' && change.id === id));
    expect((await refusal(client.read(id))).code).to.equal('not-found');
  });

  it('gets only what it can read, while a client of today gets all', async (test) => {
    const site = await serveOnLoopback((_, response) => response.end());
    const token = 'token-for-this-test';
    async function* runner(_, { ask }) {
      yield* eventsOfANewerHost.output;
      await Promise.all(eventsOfANewerHost.asks.map(ask));
    }
    const daemon = await attachDaemon(site.server, {
      token,
      runner,
      store: memoryStore(),
      log() {},
    });
    const join = (kit) =>
      sessionOn(test, kit, kit.daemonHost(site.url, { WebSocket, token, sessionId: 's' }));
    const [live, current] = [join(released), join(today)];
    await until(() => live.state.conversation.cursor && current.state.conversation.cursor);
    await live.send('Go');
    const kindsIn = async (session) =>
      (
        await until(() => session.state.conversation.asks[1] && session.state.conversation.asks)
      ).map(({ kind }) => kind);
    expect(await kindsIn(current)).to.eql(['signature', 'approval']);
    for (const session of [live, join(released)]) {
      expect(await kindsIn(session)).to.eql(['approval', 'approval']);
      expect(session.state.conversation.live.parts).to.have.length(4);
    }
    await live.answer('sign', { optionId: 'decline' });
    await until(() => current.state.conversation.asks.length === 1);
    test.after(() => daemon.close().finally(site.close));
  });

  it('carries on after the daemon restarts', async (test) => {
    const daemon = await daemonFor(test);
    const host = released.daemonHost(daemon.address, { WebSocket, sessionId: 'own', retryMs: 20 });
    const session = sessionOn(test, released, host);
    await replyTo(session, 'Take the tour');
    await daemon.stop();
    const next = await daemon.again();
    test.after(() => next.stop());
    expect((await replyTo(session, 'Count the files')).outcome).to.equal('done');
    expect(session.state.conversation.messages).to.have.length(4);
  });

  it('finds the released routes', async (test) => {
    const { origin, token } = await daemonFor(test);
    async function call(route, status, body?) {
      const [method, path] = route.split(' ');
      const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
      const response = await fetch(origin + path, { method, headers, body: JSON.stringify(body) });
      expect(response.status, route).to.equal(status);
      return response;
    }
    const gives = async (expected, ...request) =>
      expectIncludes(await (await call(...request)).json(), expected);

    await gives({ status: 'ok' }, 'GET /health', 200);
    await gives({ id: 's' }, 'POST /sessions', 201, { id: 's' });
    await gives({ title: 'Named' }, 'PATCH /sessions/s', 200, { title: 'Named' });
    await gives({ id: 'p' }, 'POST /sessions/s/messages', 202, {
      id: 'p',
      text: 'Count the files',
    });
    let events = '';
    for await (const text of (await call('GET /sessions/s/events', 200)).body.pipeThrough(
      new TextDecoderStream(),
    ))
      if ((events += text).includes('"outcome":"done"')) break;
    expect(events).to.match(/^id: ?\d+-\d+$/m);
    await gives({}, 'POST /sessions/s/commands', 200, { command: { type: 'stop' } });
    const [, runId] = events.match(/"runId":"([^"]+)"/);
    await gives({ cancelled: false }, `POST /sessions/s/runs/${runId}/cancel`, 200, {});
    await call('POST /sessions/s/runs/gone/cancel', 404, {});
    const messages = [
      { id: 'u', role: 'user', parts: [{ type: 'text', text: 'Count the files' }] },
    ];
    expect(await (await call('POST /chat', 200, { id: 's', messages })).text()).to.include(
      '"text-delta"',
    );
    await call('GET /chat/s/stream', 204);
    await call('POST /chat/s/stop', 200, {});
    await call('DELETE /sessions/s', 204);
    await gives({ error: { code: 'not-found' } }, 'GET /sessions/s', 404);
  });
});

describe('a session over a port', () => {
  async function* runner(request, { ask, signal }) {
    yield { type: 'tool.start', callId: '1', name: 'look' };
    const { approved } = await ask({ id: 'a', kind: 'approval', callId: '1' });
    yield { type: 'tool.end', callId: '1', output: approved };
    yield { type: 'message.delta', kind: 'text', delta: 'So far' };
    await new Promise((resolve) => signal.addEventListener('abort', resolve));
  }

  for (const [title, page, worker] of [
    ["works from a released page to today's worker", released, today],
    ["works from today's page to a released worker", today, released],
  ]) {
    it(title, async (test) => {
      const { port1, port2 } = new MessageChannel();
      test.after(() => port1.close());
      worker.serveHost(worker.createEngine({ runner }), port2);
      const session = sessionOn(test, page, page.portHost(port1));
      await session.send('Hello');
      await answerNext(session);
      await isWriting(session);
      expectIncludes(await replyAfter(session, () => session.stop()), {
        outcome: 'interrupted',
        parts: [{ name: 'look', output: true }, { text: 'So far' }],
      });
      const refused = await refusal(session.dispatch({ type: 'patch.undo', patchId: 'none' }));
      expect(refused).to.include({ name: 'CommandError', code: 'unsupported' });
    });
  }
});
