// `--mcp` through the real daemon, against the official `everything` server and one that misbehaves.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { after, before, describe, it } from 'node:test';
import { expect } from 'chai';
import { createSession } from '#core';
import { modelFlags, runCli } from '../support/daemon-process.js';
import { serveOnLoopback, temporaryFolder } from '../support/loopback.js';
import { mcpFile, officialServer, startWithMcp, testServer } from '../support/mcp.js';
import { errorReply, startModelServer } from '../support/model-server.js';
import { until } from '../support/until.js';

const ourKey = 'sk-test-0123456789abcdefghij';
const password = 'correct-horse-battery-staple';
const bearer = 'remote-token-0123456789';
const patienceMs = 90_000;

/** The official server listens on every address, so it is made to take loopback alone. */
const onLoopback = `data:text/javascript,import { Server } from 'node:net';
  const { listen } = Server.prototype;
  Server.prototype.listen = function (port, done) { return listen.call(this, port, '127.0.0.1', done); };`;

async function everythingOver(transport: string, port?: number) {
  const free = await serveOnLoopback();
  free.close();
  port ??= free.port;
  const { args } = officialServer('everything', transport);
  const child = spawn(process.execPath, ['--import', onLoopback, ...args], {
    env: { PORT: String(port) },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let printed = '';
  child.stderr.on('data', (text) => (printed += text));
  const ended = once(child, 'exit');
  await until(() => printed.includes(`port ${port}`), 'the server', patienceMs);
  return { port, stop: () => (child.kill('SIGKILL'), ended) };
}

describe('liveturn --mcp', () => {
  let model, daemon, client, remote, older, locked;
  const lockedHeaders: string[] = [];

  before(async () => {
    [model, remote, older] = await Promise.all([
      startModelServer(),
      everythingOver('streamableHttp'),
      everythingOver('sse'),
    ]);
    locked = await serveOnLoopback((request, response) => {
      lockedHeaders.push(request.headers.authorization);
      response.writeHead(401).end(`Bad token ${request.headers.authorization}`);
    });
    const env = { SERVICE_PASS: password };
    daemon = await startWithMcp(
      {
        local: { ...officialServer('everything', 'stdio'), env, alwaysAllow: ['*'] },
        remote: { type: 'http', url: `http://127.0.0.1:${remote.port}/mcp`, trust: true },
        older: { url: `http://127.0.0.1:${older.port}/sse`, autoApprove: ['echo'] },
        odd: { ...testServer(), env, trust: true },
        locked: { url: locked.url, headers: { Authorization: `Bearer ${bearer}` } },
        missing: { command: 'no-such-command-here' },
        silent: { command: process.execPath, args: ['-e', 'setInterval(Date, 1e3)'], timeout: 1 },
      },
      modelFlags(model.baseUrl),
      { ANTHROPIC_API_KEY: ourKey },
    );
    client = daemon.connect();
  });

  after(async () => {
    client?.close();
    await daemon?.stop();
    for (const server of [model, locked]) server?.close();
    await Promise.all([remote?.stop(), older?.stop()]);
  });

  /** A new session, in which the model makes these calls in one step. */
  async function calling(...calls: [name: string, input?: object][]) {
    const { id } = await client.create();
    const session = createSession({ id, host: client.open(id) });
    model.requests.length = model.replies.length = 0;
    model.replies.push({ calls: calls.map(([name, input = {}]) => ({ name, input })) });
    await session.send('Go.');
    const now = () => session.state.conversation;
    const toolsOf = (message) => message?.parts.filter(({ type }) => type === 'tool') ?? [];
    const reply = (count = 2) =>
      until(() => !now().run && now().messages[count - 1], 'the reply', patienceMs);
    return {
      session,
      reply,
      ask: () => until(() => now().asks[0], 'an ask', patienceMs),
      printed: () => until(() => toolsOf(now().live)[0]?.liveOutput, 'progress', patienceMs),
      results: async () => toolsOf(await reply()),
    };
  }
  const resultsOf = async (...calls) => (await calling(...calls)).results();
  const offered = (request) => request.body.tools.map(({ name }) => name);

  it('offers safe names beside our own, and names each server that is missing once', async () => {
    const { reply, session } = await calling(['odd__read']);
    const notices = (await reply()).parts.filter(({ type }) => type === 'notice');
    expect(notices.map(({ text }) => text)).to.deep.equal([
      'The MCP server "locked" refused us (401). Give it a valid token in its "headers".',
      'The MCP server "missing" cannot start: its command "no-such-command-here" was not found.',
      'The MCP server "silent" did not answer within 1 s. Its "timeout" can allow it longer.',
    ]);
    expect(lockedHeaders).to.include(`Bearer ${bearer}`);
    const names = offered(model.requests[0]);
    expect(names).to.include.members(['read', 'odd__read', 'odd__model_only', 'older__echo']);
    expect(names).not.to.include('odd__refresh');
    for (const name of names) expect(name).to.match(/^[a-z][\w-]{0,63}$/);
    await session.send('Again.');
    expect((await reply(4)).parts.map(({ type }) => type)).not.to.include('notice');
  });

  it('asks first unless the file allows the tool', async () => {
    const sum = ['older__get-sum', { a: 2, b: 3 }] as [string, object];
    const { session, ask, results } = await calling(['older__echo', { message: 'hi' }], sum, sum);
    const first = await ask();
    expect(first).to.deep.include({ kind: 'approval', name: sum[0], input: sum[1] });
    await session.answer(first.id, { approved: false });
    await until(() => session.state.conversation.asks[0]?.id !== first.id);
    await session.answer((await ask()).id, { approved: true });
    expect((await results()).map(({ state, output }) => output ?? state)).to.deep.equal([
      'Echo: hi',
      'denied',
      'The sum of 2 and 3 is 5.',
    ]);
  });

  for (const server of ['local', 'remote']) {
    it(`shows progress, and gives an image to the user and the model (${server})`, async () => {
      const { reply, results } = await calling(
        [`${server}__trigger-long-running-operation`, { duration: 0.4, steps: 4 }],
        [`${server}__get-tiny-image`],
      );
      expect((await results())[0].liveOutput).to.match(/^25%\n50%\n75%\n/);
      const { url } = (await reply()).parts.find(({ type }) => type === 'file');
      const { content } = model.requests[1].body.messages.at(-1);
      expect(content.map(({ type }) => type)).to.eql([
        'tool_result',
        'tool_result',
        'text',
        'image',
      ]);
      expect(url).to.equal(`data:image/png;base64,${content[3].source.data}`);
      expect((await reply()).outcome).to.equal('done');
    });

    it(`puts the server's question to the user as a form (${server})`, async () => {
      const name = `${server}__trigger-elicitation-request`;
      const { session, ask, results } = await calling([name], [name]);
      const form = await ask();
      expect(form.kind).to.equal('form');
      expect(form.title).to.match(new RegExp(`^${server}: `));
      await session.answer(form.id, { approved: true, output: { name: 'Quartz' } });
      await until(() => session.state.conversation.asks[0]?.id !== form.id);
      await session.answer((await ask()).id, { approved: false });
      const [accepted, declined] = await results();
      expect(accepted.output).to.include('Quartz');
      expect(declined.output).to.include('declined');
    });
  }

  it('keeps an image in the history, and leaves it out for a model that refuses it', async () => {
    const { session, reply } = await calling(['local__get-tiny-image']);
    await reply();
    const sent = (at) => JSON.stringify(model.requests.at(at).body.messages);
    model.replies.push(errorReply(400, 'Could not process image'));
    await session.send('Again.');
    expect((await reply(4)).outcome).to.equal('done');
    expect([1, 2, 3].map((at) => sent(at).includes('"base64"'))).to.eql([true, true, false]);
  });

  it("gives a server none of our keys, and blanks the server's own", async () => {
    const [{ output }] = await resultsOf(['local__get-env']);
    const env = JSON.parse(output);
    expect(env.SERVICE_PASS).to.equal('[key]');
    expect(Object.keys(env).filter((name) => env[name].includes('[key]'))).to.eql(['SERVICE_PASS']);
    const seen = JSON.stringify([model.requests.map(({ body }) => body), daemon.output.stderr]);
    for (const secret of [password, bearer]) expect(seen).not.to.include(secret);
  });

  it('tells the server of a Stop', async () => {
    const { session, printed, results } = await calling(['odd__wait']);
    expect(await printed()).to.equal('Waiting\n');
    await session.stop();
    expect((await results())[0].state).to.equal('interrupted');
    expect(JSON.parse((await resultsOf(['odd__counts']))[0].output).cancelled).to.equal(1);
  });

  it('keeps the list of tools within a run, and takes up a change in the next', async () => {
    await resultsOf(['odd__grow'], ['local__trigger-long-running-operation', { duration: 1 }]);
    expect(offered(model.requests[1])).to.deep.equal(offered(model.requests[0]));
    await until(async () => (await resultsOf(['odd__grown']))[0].output === 'new');
  });

  it('names a server that dies, goes on with the others, and starts it again', async () => {
    const [first, failed, died, other, second] = await resultsOf(
      ['odd__read'],
      ['odd__fail'],
      ['odd__die'],
      ['local__echo', { message: 'fine' }],
      ['odd__read'],
    );
    expect(failed.error).to.equal('No such invoice.');
    expect(died.error).to.equal(
      'The MCP server "odd" stopped before it answered.\n\nout of memory with [key]',
    );
    expect(other.output).to.equal('Echo: fine');
    expect(second.output)
      .to.match(/^process \d+$/)
      .and.not.equal(first.output);
  });

  it('names an HTTP server that dies in a call, and finds it again when it is back', async () => {
    const long = { duration: 600, steps: 3000 };
    const { printed, results } = await calling(['remote__trigger-long-running-operation', long]);
    await printed();
    await remote.stop();
    expect((await results())[0].error).to.match(/"remote" (stopped|could not be reached)/);
    const echo = ['remote__echo', { message: 'back' }];
    expect((await resultsOf(echo))[0].error).to.include('"remote" could not be reached');
    for (let restarts = 0; restarts < 2; restarts++) {
      await remote.stop();
      remote = await everythingOver('streamableHttp', remote.port);
      expect((await resultsOf(echo))[0].output).to.equal('Echo: back');
    }
  });

  it('ends its servers when it stops', async () => {
    const pid = Number((await resultsOf(['odd__read']))[0].output.split(' ')[1]);
    await (await calling(['odd__wait'])).printed();
    expect((await daemon.stop()).code).to.equal(0);
    await until(() => !isAlive(pid));
  });

  it('names a server that hangs in a call, and replaces it', async () => {
    client.close();
    const odd = { ...testServer(), trust: true, timeout: 30 };
    daemon = await startWithMcp({ odd }, modelFlags(model.baseUrl));
    client = daemon.connect();
    const [first, frozen, second] = await resultsOf(['odd__read'], ['odd__freeze'], ['odd__read']);
    expect(frozen.error).to.include('The MCP server "odd" did not answer within 30 s.');
    expect(second.output)
      .to.match(/^process \d+$/)
      .and.not.equal(first.output);
    expect(isAlive(Number(first.output.split(' ')[1]))).to.equal(false);
  });

  it('does not start with a faulty file', async () => {
    const flags = ['--port', '0', '--data', temporaryFolder(), '--mcp', mcpFile({ a: {} })];
    const { code, stderr } = await runCli(flags).ended;
    expect(code).to.equal(1);
    expect(stderr).to.include('cannot be used for --mcp.\nThe server "a" needs a "command"');
  });
});

function isAlive(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
