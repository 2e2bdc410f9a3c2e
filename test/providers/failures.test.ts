import { connect } from 'node:net';
import { describe, it } from 'node:test';
import { expect } from 'chai';
import { proxyFetch } from '#daemon';
import { serveOnLoopback } from '../support/loopback.js';
import { dialects } from '../support/provider-rules.js';
import { until } from '../support/until.js';
import { noticesOf, openSession, partsOf, textOf } from './session.js';

const status = (status, headers) => ({
  instead: { status, headers, body: { error: { message: 'Not now' } } },
});
const together = { concurrency: true };

describe('a passing failure', together, () => {
  for (const dialect of ['anthropic', 'openai-responses', 'openrouter']) {
    for (const [name, turn] of Object.entries({
      'a reset': { instead: 'reset' },
      'an error event': { then: 'overload' },
      'a broken stream': { then: 'reset' },
    })) {
      it(`is retried with a notice after ${name} from ${dialect}`, async (test) => {
        const reply = await (await openSession(test, dialect, [turn])).send('Go');
        expect(noticesOf(reply, 'retry')[0].text).to.not.match(/[A-Z]{5}|_/);
        expect([
          textOf(reply),
          noticesOf(reply, 'retry').length,
          partsOf(reply, 'step').length,
        ]).to.deep.equal(['Fine.', 1, 1]);
      });
    }

    it(`is not retried once ${dialect} has shown something`, async (test) => {
      const { server, send } = await openSession(test, dialect, [
        { text: 'Half', then: 'overload' },
      ]);
      const reply = await send('Go');
      expect([textOf(reply), reply.error.message, server.requests.length]).to.deep.equal([
        'Half',
        'Overloaded',
        1,
      ]);
    });
  }

  it("follows the server's advice on whether and when", async (test) => {
    const soon = { 'retry-after-ms': '1', 'retry-after': '3600' };
    const turns = [
      status(409, soon),
      status(400, { ...soon, 'x-should-retry': 'true' }),
      status(500, { 'x-should-retry': 'false' }),
    ];
    const { server, send } = await openSession(test, 'anthropic', turns);
    expect([(await send('Go')).error.message, server.requests.length]).to.deep.equal([
      'Not now',
      3,
    ]);
  });

  it('can be stopped while it waits', async (test) => {
    const { engine, start, stop, reply } = await openSession(test, 'anthropic', [
      status(529, { 'retry-after': '59' }),
    ]);
    await start('Go');
    await until(() => noticesOf(engine.conversation.live, 'retry').length);
    await stop();
    expect((await reply()).outcome).to.equal('interrupted');
  });
});

describe('a first run', together, () => {
  const errorOf = async (test, dialect, client, turns = []) =>
    (await (await openSession(test, dialect, turns, { client })).send('Go')).error.message;

  for (const dialect of Object.keys(dialects)) {
    it(`names an unknown model on ${dialect}`, async (test) => {
      expect(await errorOf(test, dialect, { model: 'larg' })).to.match(
        /has no model "larg" \(.+\); choose another model\.$/,
      );
    });
    if (dialect === 'ollama') continue;
    it(`names a wrong key and a missing one on ${dialect}`, async (test) => {
      const cures = { key: 'set MY_KEY' };
      expect(await errorOf(test, dialect, { apiKey: 'a-wrong-key-of-some-length', cures }))
        .to.match(/refused the key \(.+\); set MY_KEY\.$/)
        .and.not.include('a-wrong-key');
      expect(await errorOf(test, dialect, { apiKey: undefined, cures })).to.match(
        /wants a key .*; set MY_KEY\.$/,
      );
    });
  }

  it('names a model that cannot call tools', async (test) => {
    const refusal = {
      instead: { status: 400, body: { error: { message: 'gemma does not support tools' } } },
    };
    expect(await errorOf(test, 'ollama', {}, [refusal])).to.match(/cannot call tools .* scribe\.$/);
  });

  it('names the Responses flag for a model whose reasoning cannot be turned off', async (test) => {
    const message =
      "Unsupported value: 'reasoning_effort' does not support 'none' with this model.";
    const refusal = { instead: { status: 400, body: { error: { message } } } };
    expect(await errorOf(test, 'openai', {}, [refusal])).to.match(
      /use --provider openai-responses\.$/,
    );
  });

  it('names an address with no API', async (test) => {
    const { url, close } = await serveOnLoopback((_, response) =>
      response.writeHead(404).end('404 page not found'),
    );
    test.after(close);
    expect(await errorOf(test, 'ollama', { baseUrl: url })).to.match(
      /has no API at \/chat\/completions .*address is right\.$/,
    );
  });

  for (const [when, turn] of Object.entries({
    before: { instead: 'hang' },
    during: { text: 'So', then: 'hang' },
  })) {
    it(`says that time ran out ${when} a reply`, async (test) => {
      expect(
        await errorOf(test, 'ollama', { timeoutMs: 200, fetch: proxyFetch({}) }, [turn]),
      ).to.match(/^Time ran out: .* 0\.2 s; allow it longer/);
    });
  }
});

describe('a proxy', together, () => {
  /** It tunnels to loopback ports only, or gives this answer to every request. */
  async function startProxy(test, answer?: string) {
    const { server, url, close } = await serveOnLoopback();
    const tunnels = [];
    server.on('connect', (request, socket) => {
      tunnels.push(request.url);
      socket.on('error', () => {});
      test.after(() => socket.destroy());
      if (answer !== undefined) return socket.end(answer);
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      socket
        .pipe(connect(Number(request.url.split(':')[1]), '127.0.0.1').on('error', () => {}))
        .pipe(socket);
    });
    test.after(close);
    return { url, tunnels, close };
  }
  const replyWith = async (test, env, client = {}) =>
    (
      await openSession(test, 'anthropic', [], {
        client: { ...client, fetch: proxyFetch(env) },
        models: undefined,
      })
    ).send('Go');

  it('carries the request, unless NO_PROXY names the host', async (test) => {
    const { url, tunnels } = await startProxy(test);
    expect(
      textOf(await replyWith(test, { HTTP_PROXY: url, no_proxy: 'example.test, 127.0.0.1' })),
    ).to.equal('Fine.');
    expect(tunnels).to.have.length(0);
    expect(textOf(await replyWith(test, { http_proxy: url.replace('http://', '') }))).to.equal(
      'Fine.',
    );
    expect(tunnels).to.have.length(1);
  });

  it('is named when it refuses, without its password', async (test) => {
    const { url } = await startProxy(test, 'HTTP/1.1 403 Forbidden\r\n\r\n');
    const { error } = await replyWith(
      test,
      { HTTPS_PROXY: url.replace('//', '//me:hunter2@') },
      { baseUrl: 'https://127.0.0.1:4443/v1' },
    );
    expect(error.message).to.match(
      /^The proxy at 127\.0\.0\.1:\d+ refused .*\(403\); check HTTPS_PROXY, or add 127\.0\.0\.1 to NO_PROXY\.$/,
    );
  });

  it('is named when it hangs up, or is not there', async (test) => {
    const { url, close, tunnels } = await startProxy(test, '');
    expect((await replyWith(test, { HTTP_PROXY: url })).error.message).to.match(
      /^The proxy at .*HTTP_PROXY/,
    );
    expect(tunnels).to.have.length(1);
    close();
    expect((await replyWith(test, { HTTP_PROXY: url })).error.message).to.match(
      /^The proxy at .*connection was refused.*HTTP_PROXY/,
    );
  });
});
