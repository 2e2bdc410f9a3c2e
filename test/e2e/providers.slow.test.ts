import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';
import { expect } from 'chai';
import { createSession } from '#core';
import { textOf } from '#core/testing/manual-runner.js';
import { startDaemon } from '../support/daemon-process.js';
import { serveOnLoopback, temporaryFolder } from '../support/loopback.js';
import { goodKey, startProvider } from '../support/strict-provider.js';
import { refusal, until } from '../support/until.js';

/** Opens the session "s", and gives a way to send a prompt and wait for its reply. */
function visit(test, daemon) {
  const client = daemon.connect();
  const host = client.open('s', { create: true });
  const session = createSession({ host });
  test.after(() => (client.close(), daemon.stop()));
  const state = () => session.state.conversation;
  async function say(text: string) {
    await until(() => state().cursor);
    const count = state().messages.length;
    await session.send(text);
    await until(() => !state().run && state().messages.length === count + 2);
    return state().messages.at(-1);
  }
  return { host, state, say };
}

describe('a provider on the command line', { concurrency: 2 }, () => {
  it("runs a user's tool, keeps the key and the token to itself, and keeps the choice of model", async (test) => {
    const calls = [
      ...['.env', 'data/token'].map((file) => ({ name: 'read', input: { path: file } })),
      { name: 'dice', input: {} },
    ];
    const server = await startProvider('openai-responses', { thinking: 'Look.', calls });
    test.after(server.close);
    const workspace = temporaryFolder();
    const tools = path.join(workspace, 'tools.mjs');
    writeFileSync(path.join(workspace, '.env'), `KEY=${goodKey}`);
    writeFileSync(
      tools,
      "export default [{ name: 'dice', description: 'Rolls', parameters: { type: 'object' }, run: () => 'Four' }];",
    );
    const flags = [
      '--provider=openai-responses',
      '--model=large',
      `--base-url=${server.options.baseUrl}`,
    ];
    const daemon = await startDaemon(
      [...flags, '--tools', tools, '--prices=3,15', '--context-tokens=50000'],
      {
        workspace,
        data: path.join(workspace, 'data'),
        env: { OPENAI_API_KEY: goodKey },
      },
    );
    const first = visit(test, daemon);
    const { parts, usage } = await first.say('Go');
    expect(parts.flatMap(({ output }) => output ?? [])).to.deep.equal([
      'KEY=[key]',
      '[key]\n',
      'Four',
    ]);
    expect(server.sent()).to.not.include(goodKey).and.not.include(daemon.token);
    expect(server.sent()).to.include('"exec"').and.not.include('exclusiveMinimum');
    expect([usage.cost.currency, first.state().info.context.size]).to.deep.equal(['USD', 50_000]);

    const [, small] = await until(() => first.state().info.models);
    await first.host.dispatch({ type: 'session.update', info: { model: small.value } });
    await daemon.stop();
    const reply = await visit(test, await daemon.again()).say('Again');
    expect([reply.model, textOf(reply), server.refusals()]).to.deep.equal(['small', 'Fine.', 0]);
  });

  it("takes Ollama's first model, and names the cure when the server or the proxy fails", async (test) => {
    const server = await startProvider('ollama', { instead: 'hang' });
    test.after(server.close);
    const flags = ['--provider=ollama', `--base-url=${server.options.baseUrl}`];
    const { say } = visit(test, await startDaemon([...flags, '--timeout=2']));
    expect((await say('Go')).error.message).to.match(/^Time ran out.*--timeout/);
    expect(server.requests[0].body.model).to.equal('large');
    server.close();
    expect((await say('Go')).error.message).to.match(/connection was refused.*ollama serve/);

    const proxy = await serveOnLoopback();
    test.after(proxy.close);
    proxy.server.on('connect', (_, socket) => socket.end('HTTP/1.1 407 Who are you\r\n\r\n'));
    const { message } = await refusal(startDaemon(flags, { env: { HTTP_PROXY: proxy.url } }));
    expect(message).to.match(/The proxy at .*\(407\); put its user and password in HTTP_PROXY/);
  });
});
