import { once } from 'node:events';
import { get } from 'node:http';
import { describe, it } from 'node:test';
import { expect } from 'chai';
import { refusal, until } from '../../../../test/support/until.js';
import { embedDaemon, token } from '../testing/embedded.js';

const statusWithHost = (url: string, host: string) =>
  once(get(`${url}/sessions?token=${token}`, { headers: { host } }), 'response').then(
    ([response]) => response.resume().statusCode,
  );

describe('who gets in', () => {
  it('needs the token on every route but health, and on the socket', async (test) => {
    const { request, rawSocket, join, logged } = await embedDaemon(test);
    for (const authorization of ['', 'Bearer wrong', `Bearer ${token}x`]) {
      expect((await request('GET', '/sessions', undefined, { authorization })).status).to.equal(
        401,
      );
    }
    expect(
      (await request('POST', '/sessions/s/runs/r/cancel', undefined, { authorization: '' })).status,
    ).to.equal(401);
    expect((await request('GET', '/health', undefined, { authorization: '' })).status).to.equal(
      200,
    );
    expect((await refusal(rawSocket({}, `?token=not-${token}`))).message).to.include('401');
    expect((await join('s', { token: 'wrong' })).session.state.problem).to.include('token');
    expect(JSON.stringify(logged)).to.include('unauthorized').and.not.include(token);
  });

  it('turns away other origins and host names, unless they are allowed', async (test) => {
    const { url, site, request, rawSocket } = await embedDaemon(test, {
      allowOrigins: ['HTTP://App.test:80/'],
      allowHosts: ['Box.test'],
    });
    for (const origin of ['http://other.test', 'null', 'http://127.0.0.1:1', 'https://app.test']) {
      expect((await request('GET', '/sessions', undefined, { origin })).status, origin).to.equal(
        403,
      );
      expect((await refusal(rawSocket({ origin }))).message).to.include('403');
    }
    const preflight = await request('OPTIONS', '/sessions', undefined, {
      origin: 'http://app.test',
      authorization: '',
    });
    expect([preflight.status, preflight.headers.get('access-control-allow-origin')]).to.deep.equal([
      204,
      'http://app.test',
    ]);
    await rawSocket({ origin: url });
    const hosts = [
      'other.test',
      'localhost.other.test',
      'x@localhost',
      `LOCALHOST:${site.port}`,
      'box.test:8080',
    ];
    expect(await Promise.all(hosts.map((host) => statusWithHost(url, host)))).to.deep.equal([
      403, 403, 403, 200, 200,
    ]);
    expect((await refusal(rawSocket({ host: 'other.test' }))).message).to.include('403');
  });

  it('lets an application bring its own users, and keeps each to their own sessions', async (test) => {
    const { site, request, rawSocket, runs } = await embedDaemon(test, {
      basePath: '/agent',
      authenticate: async ({ headers }) => headers.cookie,
      authorize: (user, sessionId) => sessionId.startsWith(`${user}-`),
    });
    const [a, b] = [{ cookie: 'a' }, { cookie: 'b' }];
    expect(await (await fetch(`${site.url}/sessions`)).text()).to.equal('the application');
    expect((await request('GET', '/sessions')).status).to.equal(401);
    const { send, frames } = await rawSocket(b);
    send({ type: 'watch' });
    await until(() => frames.length === 2);
    expect((await request('POST', '/sessions', { id: 'a-1' }, a)).status).to.equal(201);

    for (const [method, path, body] of [
      ['GET', '/sessions/a-1'],
      ['GET', '/sessions/a-1/events'],
      ['DELETE', '/sessions/a%2D1'],
      ['POST', '/sessions', { id: 'a-1' }],
    ]) {
      expect((await request(method, path, body, b)).status, path).to.equal(403);
    }
    expect(await (await request('GET', '/sessions', undefined, b)).json()).to.deep.equal({
      sessions: [],
    });
    send({ type: 'subscribe', sessionId: 'a-1' });
    send({
      type: 'command',
      id: '1',
      sessionId: 'a-1',
      command: { type: 'send', prompt: { id: 'p', text: 'Hi' } },
    });
    await until(() => frames.some(({ type }) => type === 'ack'));
    expect(
      frames.slice(2).map((frame) => frame.status?.connection ?? frame.error?.code),
    ).to.deep.equal(['closed', 'forbidden']);
    expect(runs).to.have.length(0);
  });
});

describe('bad input and limits', () => {
  it('names what is wrong with a frame, and keeps the socket', async (test) => {
    const { rawSocket } = await embedDaemon(test);
    const { socket, send, frames } = await rawSocket();
    for (const text of ['{', 'null', '{"type":"subscribe","sessionId":7}']) socket.send(text);
    send({ type: 'command', id: '1', sessionId: 's', command: null });
    await until(() => frames.length === 5);
    send({ type: 'ping' });
    await until(() => frames.length === 6);
    expect(frames.slice(1, 5).map(({ error }) => error.code)).to.deep.equal(
      Array(4).fill('invalid'),
    );
    expect([frames[3].error.message.includes('sessionId'), frames[5].type]).to.deep.equal([
      true,
      'pong',
    ]);
  });

  it('answers a bad request with its cause', async (test) => {
    const { request } = await embedDaemon(test);
    const cases = [
      ['POST', '/sessions', '{"id"', 400, 'not JSON'],
      ['POST', '/sessions', { title: 7 }, 400, 'title'],
      ['POST', '/sessions', { id: '../up' }, 400, 'session id'],
      ['GET', '/sessions?limit=-1', undefined, 400, 'limit'],
      ['GET', '/sessions/%E0', undefined, 400, 'escape'],
      ['GET', '/sessions/none', undefined, 404, 'no such session'],
      ['POST', '/sessions/none/runs/r/cancel', undefined, 404, 'no such session'],
      ['PUT', '/sessions', {}, 405, 'GET or POST'],
    ];
    for (const [method, path, body, status, cause] of cases) {
      const response = await request(method, path, body);
      expect(
        [response.status, (await response.json()).error.message.includes(cause)],
        path,
      ).to.deep.equal([status, true]);
    }
    expect((await request('POST', '/sessions/', '\uFEFF{"id":"bom"}\r\n')).status).to.equal(201);
  });

  it('refuses beyond its limits on size and connections', async (test) => {
    const { request, rawSocket } = await embedDaemon(test, {
      limits: { messageBytes: 1000, connections: 1, subscriptionsPerSocket: 1 },
    });
    expect((await request('POST', '/sessions', { title: 'x'.repeat(2000) })).status).to.equal(413);
    const { socket, send, frames } = await rawSocket();
    expect((await refusal(rawSocket())).message).to.include('503');
    for (const sessionId of ['a', 'b']) send({ type: 'subscribe', sessionId, create: true });
    await until(() => frames.some(({ status }) => status?.problem?.includes('can follow 1')));
    socket.send('x'.repeat(2000));
    expect((await once(socket, 'close'))[0]).to.equal(1009);
  });

  it('refuses a flood, but never a Stop', async (test) => {
    const { request, rawSocket, daemon } = await embedDaemon(test, { limits: { perSecond: 1 } });
    await daemon.sessions.create({ id: 's' });
    const { send, frames } = await rawSocket();
    for (let count = 0; count < 100; count++) send({ type: 'ping' });
    send({ type: 'command', id: 'stop', sessionId: 's', command: { type: 'stop' } });
    expect(await until(() => frames.find(({ type }) => type === 'ack'))).to.deep.equal({
      type: 'ack',
      id: 'stop',
    });
    expect(frames.some(({ error }) => error?.code === 'rate')).to.equal(true);
    await until(async () => (await request('GET', '/sessions')).status === 429);
  });
});
