import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';
import { expect } from 'chai';
import { WebSocket } from 'ws';
import { parseReference } from '#core';
import { say, textOf } from '#core/testing/manual-runner.js';
import { memoryStore } from '#hub';
import { flakyLink } from '../../../../test/support/flaky-link.js';
import { refusal, until } from '../../../../test/support/until.js';
import { embedDaemon, token } from '../testing/embedded.js';

const fileOf = (bytes: Buffer, mediaType = 'image/png') => ({
  url: `data:${mediaType};base64,${bytes.toString('base64')}`,
  mediaType,
});

/** A `WebSocket` class that notes its sockets, and the length of the longest frame in either direction. */
function watchedSockets() {
  const seen = { sockets: 0, longest: 0 };
  const note = ({ length }) => (seen.longest = Math.max(seen.longest, length));
  class Watched extends WebSocket {
    constructor(url) {
      super(url);
      seen.sockets++;
      this.on('message', note);
    }
    send(data) {
      note(data);
      super.send(data);
    }
  }
  return { seen, WebSocket: Watched };
}

describe("the daemon's files", () => {
  it("are served under their session's rules, and never as a page", async (test) => {
    const { join, request } = await embedDaemon(test, {
      store: memoryStore(),
      token: undefined,
      authenticate: ({ url }) => new URL(url, 'http://daemon').searchParams.get('user'),
      authorize: (user, id) => id.startsWith(user),
    }).then((daemon) => ({
      ...daemon,
      join: (id, user) =>
        daemon.join(id, { address: `${daemon.url}/?user=${user}`, references: true }),
    }));
    const page = Buffer.from(`<script>alert(1)</script>${' '.repeat(100_000)}`);
    const { session, now } = await join('ann-1', 'ann');
    await join('bob-1', 'bob');
    await session.send({ text: 'Read', files: [fileOf(page, 'text/html')] });
    const { url } = now().messages[0].parts[0];
    expect(await session.readStored(url)).to.equal(fileOf(page, 'text/html').url);

    const get = (id, user, headers?) =>
      request(
        'GET',
        `/sessions/${id}/files/${parseReference(url).hash}?user=${user}`,
        undefined,
        headers,
      );
    const response = await get('ann-1', 'ann');
    expect(Buffer.from(await response.arrayBuffer()).equals(page)).to.equal(true);
    expect(Object.fromEntries(response.headers)).to.include({
      'content-type': 'application/octet-stream',
      'content-disposition': 'attachment',
      'content-security-policy': "sandbox; default-src 'none'",
      'x-content-type-options': 'nosniff',
    });
    const cached = { 'if-none-match': response.headers.get('etag') };
    const others = [
      get('ann-1', 'ann', cached),
      get('ann-1', ''),
      get('ann-1', 'bob', cached),
      get('bob-1', 'bob'),
    ];
    expect((await Promise.all(others)).map(({ status }) => status)).to.eql([304, 401, 403, 404]);
  });

  it('are stored once, and freed with the last session that uses them', async (test) => {
    const file = fileOf(randomBytes(2_000_000));
    const first = await embedDaemon(test);
    const megabytes = () => Math.round(statSync(path.join(first.folder, 'liveturn.db')).size / 1e6);
    for (const id of ['a', 'b'])
      await (await first.join(id)).session.send({ text: 'Look', files: [file, file] });
    await first.daemon.sessions.remove('a');
    await first.close();
    expect(megabytes()).to.equal(2);
    const second = await embedDaemon(test, { folder: first.folder });
    const { client } = await second.join('b');
    expect((await client.read('b')).messages[0].parts[1].url === file.url).to.equal(true);
    await client.remove('b');
    await second.close();
    expect(megabytes()).to.equal(0);
  });

  it('fill the queue only so far, and all that was acknowledged outlasts a restart', async (test) => {
    const first = await embedDaemon(test);
    const { session } = await first.join('s', { references: true });
    await session.send('Go');
    const prompts = [1, 2, 3].map((fill) => ({
      text: `${fill}`,
      files: Array.from({ length: 10 }, (_, n) => fileOf(Buffer.alloc(2_000_000, 10 * fill + n))),
    }));
    expect(await Promise.all(prompts.map((prompt) => session.send(prompt)))).to.eql([
      true,
      true,
      false,
    ]);
    expect(session.state.unsent[0].error).to.include('The queue can hold at most');
    await first.close();

    const second = await embedDaemon(test, { folder: first.folder });
    const { seen, WebSocket } = watchedSockets();
    const late = await second.join('s', { references: true, WebSocket });
    expect(seen.longest).to.be.below(10_000);
    const { messages, queue } = late.now();
    const last = [
      ...messages.flatMap(({ parts }) => parts),
      ...queue.flatMap(({ files }) => files),
    ].at(-1);
    expect((await late.session.readStored(last.url)) === prompts[1].files[9].url).to.equal(true);
  });
});

describe('a slow link', { concurrency: true }, () => {
  /** What is sent takes three seconds, and either end gives up on a silent socket after two. */
  async function slowDaemon(test, options = {}) {
    const daemon = await embedDaemon(test, { store: memoryStore(), limits: { heartbeatMs: 1000 } });
    const link = await flakyLink(daemon.site.port, { bytesPerSecond: 400_000 });
    test.after(link.close);
    const { seen, WebSocket } = watchedSockets();
    const joinSlowly = () =>
      daemon.join('s', { address: link.url, heartbeatMs: 1000, WebSocket, ...options });
    return { ...daemon, link, seen, joinSlowly, file: fileOf(randomBytes(900_000)) };
  }

  it('carries a prompt with an image, in order, while Stop overtakes it', async (test) => {
    const { joinSlowly, run, seen, file } = await slowDaemon(test, { references: true });
    const { session, now } = await joinSlowly();
    await session.send('Go');
    const sending = [session.send({ text: 'Large', files: [file] }), session.send('Small')];
    await until(() => session.state.upload);
    await session.stop();
    expect([(await run(0)).context.signal.aborted, session.state.unsent.length]).to.eql([true, 2]);
    expect(await Promise.all(sending)).to.eql([true, true]);
    expect([textOf(now().messages.at(-1)), now().queue[0].text]).to.eql(['Large', 'Small']);
    expect((await run(1)).request.messages.at(-1).parts[0].url === file.url).to.equal(true);
    expect([seen.sockets, seen.longest < 5000, session.state.upload]).to.eql([1, true, undefined]);
  });

  it('gives a prompt back when Stop is pressed on its way, and runs nothing of it', async (test) => {
    const { joinSlowly, runs, file } = await slowDaemon(test);
    const { session } = await joinSlowly();
    const sending = session.send({ text: 'Large', files: [file] });
    await until(() => session.state.upload);
    await session.stop();
    expect([await sending, session.state.unsent[0].error, runs.length]).to.eql([
      false,
      'It was stopped before it had been sent.',
      0,
    ]);
  });

  it('sends a prompt again after a break, and it runs once', async (test) => {
    const { joinSlowly, link, file } = await slowDaemon(test, { references: true });
    const { session, now } = await joinSlowly();
    const sending = session.send({ text: 'Large', files: [file] });
    await until(() => link.connections() === 2);
    link.cut();
    expect([await sending, now().messages.length, now().queue]).to.eql([true, 1, []]);
  });

  it('opens a session with an image, which comes with progress', async (test) => {
    const { join, joinSlowly, seen, file } = await slowDaemon(test, { references: true });
    await (await join()).session.send({ text: 'Look', files: [file] });
    const { session, now } = await joinSlowly();
    const shares = [];
    const url = await session.readStored(now().messages[0].parts[0].url, {
      onProgress: (share) => shares.push(share),
    });
    expect([url === file.url, shares[0] < 0.5, shares.at(-1) > 0.99]).to.eql([true, true, true]);
    expect([seen.sockets, seen.longest < 5000]).to.eql([1, true]);
  });

  it('goes on with a download that breaks, from where it was', async (test) => {
    const { join, joinSlowly, link, file } = await slowDaemon(test, { references: true });
    await (await join()).session.send({ text: 'Look', files: [file] });
    const { session, now } = await joinSlowly();
    const shares = [];
    const reading = session.readStored(now().messages[0].parts[0].url, {
      onProgress: (share) => shares.push(share),
    });
    await until(() => shares.at(-1) > 0.2);
    link.cut();
    expect((await reading) === file.url).to.equal(true);
    expect(shares).to.eql(shares.toSorted((a, b) => a - b));
  });

  it('brings a long snapshot in pieces', async (test) => {
    const { join, joinSlowly, run, seen, file } = await slowDaemon(test);
    await (await join()).session.send({ text: 'Look', files: [file] });
    (await run(0)).output.next(say('🙂'.repeat(50_000)));
    const { now } = await joinSlowly();
    expect([
      now().messages[0].parts[0].url === file.url,
      textOf(now().live) === '🙂'.repeat(50_000),
    ]).to.eql([true, true]);
    expect([seen.sockets, seen.longest < 140_000]).to.eql([1, true]);
  });

  it('carries whole frames both ways for a client that knows no better', async (test) => {
    const { link, file } = await slowDaemon(test);
    const socket = new WebSocket(`${link.url.replace('http', 'ws')}/?token=${token}`);
    test.after(() => socket.terminate());
    const frames = [];
    socket.on('message', (data) => frames.push(JSON.parse(String(data))));
    await once(socket, 'open');
    const command = { type: 'send', prompt: { id: 'p', text: '', files: [file] } };
    socket.send(JSON.stringify({ type: 'subscribe', sessionId: 's', create: true }));
    socket.send(JSON.stringify({ type: 'command', id: 'c', sessionId: 's', command }));
    await until(() => frames.some(({ type }) => type === 'ack'));
    const added = frames.findIndex(({ event }) => event?.type === 'message.added');
    expect(frames[added].event.message.parts[0].url === file.url).to.equal(true);
    expect(frames.slice(0, added).map(({ type }) => type)).to.include('pong');
  });
});

it('takes a large prompt over the socket where only the socket is let in', async (test) => {
  const authenticate = ({ headers }) => headers.upgrade !== undefined;
  const { join, run } = await embedDaemon(test, { store: memoryStore(), authenticate });
  const { session, client } = await join();
  const file = fileOf(randomBytes(200_000));
  expect((await refusal(client.list())).code).to.equal('unauthorized');
  expect(await session.send({ text: 'Look', files: [file] })).to.equal(true);
  expect((await run(0)).request.messages[0].parts[0].url === file.url).to.equal(true);
});
