import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { after, before, describe, it } from 'node:test';
import { expect } from 'chai';
import { build } from 'esbuild';
import { launchBrowser } from '../support/browser.js';

const policy =
  "default-src 'none'; script-src 'self'; img-src data:; require-trusted-types-for 'script'";

describe('agent-chat in a whole page', () => {
  let server, browser, page;
  const errors: string[] = [];

  before(async () => {
    const options = {
      bundle: true,
      write: false,
      globalName: 'harness',
      tsconfig: 'tsconfig.tests.json',
    };
    const { outputFiles } = await build({ entryPoints: ['test/chat/page.ts'], ...options });
    server = createServer(({ url }, response) => {
      const [type, body] =
        url === '/page.js'
          ? ['text/javascript', outputFiles![0]!.text]
          : [
              'text/html',
              '<!doctype html><link rel="icon" href="data:,"><script src="/page.js"></script><body>',
            ];
      response
        .writeHead(200, {
          'content-type': `${type}; charset=utf-8`,
          'content-security-policy': policy,
        })
        .end(body);
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    browser = await launchBrowser();
    page = await browser.newPage();
    page.on('pageerror', (error) => errors.push(error.message));
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
    await page.evaluate('harness.start().then(() => harness.show(1))');
  });

  after(async () => {
    await browser?.close();
    server?.close();
  });

  it('leaks no nodes, listeners, timers or subscriptions over 200 mounts', async () => {
    const cdp = await page.context().newCDPSession(page);
    async function remainder() {
      await page.evaluate('harness.show(0)');
      // The browser itself holds on to what it last drew, for a frame or two.
      for (let round = 0; round < 3; round++) {
        await page.evaluate('harness.show(0)');
        await cdp.send('HeapProfiler.collectGarbage');
      }
      return cdp.send('Memory.getDOMCounters');
    }
    // Templates are made once, at their first use, and stay.
    await page.evaluate('harness.show(20)');
    const baseline = await remainder();
    for (let batch = 0; batch < 10; batch++) await page.evaluate('harness.show(20)');
    const { nodes, jsEventListeners } = await remainder();
    expect(await page.evaluate('harness.counts')).to.deep.equal({
      subscriptions: 0,
      renderers: 0,
      timers: 0,
      mounted: 221,
    });
    // Less than a node for each chat.
    expect(nodes - baseline.nodes).to.be.below(200);
    expect(jsEventListeners).to.be.at.most(baseline.jsEventListeners);
  });

  it('works under a strict Content Security Policy with Trusted Types', async () => {
    await page.evaluate('harness.show(1)');
    await page.getByRole('button', { name: 'Stop' }).click();
    await page.getByText('[interrupted]').waitFor();
    expect(errors).to.deep.equal([]);
  });
});
