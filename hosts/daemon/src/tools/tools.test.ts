import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { describe, it } from 'node:test';
import { expect } from 'chai';
import { serveOnLoopback, temporaryFolder } from '../../../../test/support/loopback.js';
import { refusal, until } from '../../../../test/support/until.js';
import { callTool } from '#agent/testing/chat.js';
import { withoutKeys } from '../keys.js';
import { isPublicAddress } from './addresses.js';
import { execTool } from './exec.js';
import { fetchTool } from './fetch.js';

function isAlive(pid: number) {
  try {
    process.kill(pid, 0);
    // In a container, nothing may be there to reap an orphan.
    return !existsSync('/proc') || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

describe(
  'exec',
  { skip: process.platform === 'win32' && 'The commands are for a POSIX shell.' },
  () => {
    const folder = realpathSync(temporaryFolder());
    const exec = (input, context?) => callTool(execTool(folder), input, context);

    it('runs in the workspace, without provider keys', async (test) => {
      process.env.OPENAI_API_KEY = 'a-key-for-this-test-only';
      test.after(() => delete process.env.OPENAI_API_KEY);
      expect(await exec({ command: 'pwd; echo "[$OPENAI_API_KEY]"' })).to.equal(`${folder}\n[]\n`);
      const env = {
        ANTHROPIC_API_KEY: 'a-long-secret-value',
        COPY: 'Bearer a-long-secret-value',
        LIVETURN_TOKEN: 't',
        HOME: '/h',
      };
      expect(withoutKeys(env)).to.deep.equal({ HOME: '/h' });
    });

    it('fails with the exit code, and keeps the output', async () => {
      const events = [];
      const error = await refusal(
        exec({ command: 'echo oops >&2; exit 3' }, { emit: (event) => events.push(event) }),
      );
      expect([error.message, events[0].output]).to.deep.equal(['Exit code 3.', 'oops\n']);
    });

    it('prints live, and Stop kills the whole tree, also a child in a group of its own', async () => {
      const detach =
        "console.log(require('child_process').spawn('sleep', ['300'], { detached: true }).pid)";
      const stop = new AbortController();
      let printed = '';
      const running = exec(
        { command: `sleep 300 & echo $!; "${process.execPath}" -e "${detach}"` },
        { signal: stop.signal, print: (text) => (printed += text) },
      );
      const pids = (await until(() => /^(\d+)\n\D*?(?:\d+m)?(\d+)\D.*$/s.exec(printed)))
        .slice(1)
        .map(Number);
      expect(pids.map(isAlive)).to.deep.equal([true, true]);
      stop.abort();
      await refusal(running);
      await until(() => !pids.some(isAlive));
    });

    it('leaves no background process behind', async () => {
      const pid = Number(await exec({ command: 'sleep 300 & echo $!' }));
      expect(pid).to.be.above(1);
      await until(() => !isAlive(pid));
    });

    it('is bounded in time and in output', async () => {
      expect((await refusal(exec({ command: 'sleep 300', seconds: 0.1 }))).message).to.include(
        'time limit',
      );
      let shown = 0;
      expect(
        (await refusal(exec({ command: 'yes' }, { print: (text) => (shown += text.length) })))
          .message,
      ).to.include('after printing');
      expect(shown).to.be.within(200_000, 200_100);
    });
  },
);

describe('addresses', () => {
  it('count as public only when they are ordinary internet addresses', () => {
    const others =
      '0.0.0.0 10.1.2.3 100.64.0.1 127.9.9.9 169.254.1.1 172.31.0.1 192.168.0.1 198.18.0.1 224.0.0.1 255.255.255.255 0x7f.1 2130706433 :: ::1 ::7f00:1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: fd00::1 fe80::1 fec0::1 ff02::1 nonsense';
    expect(others.split(' ').filter(isPublicAddress)).to.deep.equal([]);
    expect(
      ['8.8.4.4', '172.32.0.1', '::ffff:8.8.4.4', '2a00:1450::1'].every(isPublicAddress),
    ).to.equal(true);
  });
});

describe('fetch', () => {
  async function site(test) {
    const paths = [];
    const { url, close } = await serveOnLoopback((request, response) => {
      paths.push(request.url);
      const [, path, rest] = /^\/(\w*)\??(.*)/.exec(request.url!)!;
      if (path === 'to') response.writeHead(302, { location: rest || '/to' }).end();
      else if (path === 'endless') response.write('x'.repeat(5000));
      else if (path === 'image')
        response.writeHead(200, { 'content-type': 'image/png' }).end('png');
      else if (path === 'page')
        response
          .writeHead(200, { 'content-type': 'text/plain; charset=latin1' })
          .end(Buffer.from('café', 'latin1'));
      else if (path !== 'silent') response.writeHead(404).end('Not here');
    });
    test.after(close);
    const get = (path, options = {}) =>
      callTool(fetchTool({ allowsAddress: () => true, ...options }), { url: url + path });
    return { paths, get };
  }

  it('follows a redirect and decodes the text', async (test) => {
    expect(await (await site(test)).get('/to?/page')).to.equal('café');
  });

  it('makes no request to a private address without the flag', async (test) => {
    const { get, paths } = await site(test);
    expect((await refusal(get('/page', { allowsAddress: isPublicAddress }))).message).to.include(
      '--allow-private-fetch',
    );
    expect(paths).to.deep.equal([]);
  });

  it('checks the address again at each redirect', async (test) => {
    const { get, paths } = await site(test);
    let checks = 0;
    expect(
      (await refusal(get('/to?/page', { allowsAddress: () => ++checks === 1 }))).message,
    ).to.include('private');
    expect(paths).to.deep.equal(['/to?/page']);
  });

  it('names each limit and failure', async (test) => {
    const { get } = await site(test);
    expect(await get('/endless', { mostBytes: 1000 })).to.include('limit of 1000 bytes');
    const causes = {
      '/to': 'more than 5 times',
      '/to?data:,x': 'Only http',
      '/image': 'not text',
      '/gone': '404',
    };
    for (const [path, cause] of Object.entries(causes))
      expect((await refusal(get(path))).message).to.include(cause);
    expect((await refusal(get('/silent', { timeoutMs: 50 }))).message).to.include(
      'limit of 0.05 s',
    );
  });
});
