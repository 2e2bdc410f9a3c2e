// `<mcp-app>` in a page of an application's own, with the official client and no daemon.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { after, before, describe, it } from 'node:test';
import { expect } from 'chai';
import { build } from 'esbuild';
import { mcpSandboxPage } from '#sources';
import { root } from '../../scripts/lib/project.mjs';
import { launchBrowser } from '../support/browser.js';
import { serveOnLoopback } from '../support/loopback.js';
import { until } from '../support/until.js';
import { button, sees } from '../support/workbench-page.js';

const text = readFileSync(path.join(root, 'hosts/daemon/src/mcp/testing/app.html'), 'utf8');
const axe = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

const program = `
  import { Client } from '@modelcontextprotocol/client';
  import { InMemoryTransport, McpServer } from '@modelcontextprotocol/server';
  import { createSession } from '#core';
  import '#elements/define/agent-session';
  import '#elements/define/mcp-app';

  const server = new McpServer({ name: 'test', version: '1' });
  const [uri, mimeType] = ['ui://test', 'text/html;profile=mcp-app'];
  window.calls = [];
  const tool = (name, ui) => server.registerTool(name, { _meta: { ui } }, () => (calls.push(name), { content: [] }));
  tool('show', { resourceUri: uri });
  tool('hidden', { visibility: ['model'] });
  server.registerResource('app', uri, { mimeType }, () => ({ contents: [{ uri, mimeType, text: ${JSON.stringify(text)} }] }));
  const [ours, theirs] = InMemoryTransport.createLinkedPair();
  const client = new Client({ name: 'page', version: '1' });
  await Promise.all([server.connect(theirs), client.connect(ours)]);

  window.requests = [];
  window.session = createSession({ runner: (request) => (requests.push({ context: request.context }), []) });
  document.querySelector('agent-session').session = session;
  window.app = Object.assign(document.querySelector('mcp-app'), { client, input: { a: 1 } });
`;

describe('<mcp-app> without the daemon', () => {
  let browser, site, sandbox;

  before(async () => {
    const { outputFiles } = await build({
      stdin: { contents: program, resolveDir: root },
      tsconfig: path.join(root, 'tsconfig.json'),
      bundle: true,
      format: 'esm',
      write: false,
    });
    const page = `<!doctype html><html lang="en"><title>Shop</title><main><h1>Shop</h1>
      <agent-session><mcp-app tool="show"></mcp-app></agent-session></main>
      <script type="module" src="/main.js"></script>`;
    const send = (response, type, body) =>
      response.writeHead(200, { 'content-type': `${type}; charset=utf-8` }).end(body);
    site = await serveOnLoopback(({ url }, response) =>
      url === '/main.js'
        ? send(response, 'text/javascript', outputFiles[0].text)
        : send(response, 'text/html', page),
    );
    sandbox = await serveOnLoopback((_request, response) =>
      send(response, 'text/html', mcpSandboxPage),
    );
    browser = await launchBrowser();
  });

  after(async () => {
    await browser?.close();
    for (const server of [site, sandbox]) server?.close();
  });

  async function open(t) {
    const page = await browser.newPage();
    t.after(() => page.close());
    await page.goto(site.url);
    /** The app's frame once it has been told its input. */
    async function started(other?) {
      const isApp = (frame) => frame !== other && frame.parentFrame()?.parentFrame();
      const app = await until(() => page.frames().find(isApp));
      await app.waitForFunction('window.heard?.["tool-input"]');
      return app;
    }
    return { page, started, app: await started() };
  }

  it('gives the app its input, then its result, and again when it is moved', async (t) => {
    const { page, app, started } = await open(t);
    expect(await app.evaluate('heard["tool-input"]')).to.deep.equal({ arguments: { a: 1 } });
    await page.evaluate('app.result = { content: [], structuredContent: { n: 3 } }');
    await app.getByText('n is 3').waitFor();
    await page.evaluate('void document.body.append(app)');
    await (await started(app)).getByText('n is 3').waitFor();
  });

  it('keeps tools from the app, asks before the others, and passes axe', async (t) => {
    const { page, app } = await open(t);
    const call = (name) => app.evaluate(`request('tools/call', { name: '${name}' })`);
    expect(await call('hidden')).to.include('no tool "hidden"');
    const denied = call('show');
    await sees(page, 'Allow this app to run show?');
    await page.evaluate(axe);
    const violations = 'axe.run({ iframes: false }).then((r) => r.violations.map((v) => v.id))';
    expect(await page.evaluate(violations)).to.deep.equal([]);
    await button(page, 'Reject').click();
    expect(await denied).to.include('denied');
    await page.evaluate('void (app.allows = () => true)');
    expect(await call('hidden')).to.include('no tool "hidden"');
    await call('show');
    expect(await page.evaluate('calls')).to.deep.equal(['show']);
  });

  it("gives the model the app's context, for as long as the app is there", async (t) => {
    const { page, app } = await open(t);
    await app.evaluate(`request('ui/update-model-context', { structuredContent: { seat: '4A' } })`);
    await page.evaluate('session.send("One")');
    await page.waitForFunction('requests.length === 1');
    await page.evaluate('app.remove(), session.send("Two")');
    await page.waitForFunction('requests.length === 2');
    const contexts = await page.evaluate(
      'requests.map(({ context }) => JSON.stringify(context ?? []))',
    );
    expect(contexts.map((context) => context.includes('4A'))).to.deep.equal([true, false]);
  });

  it("takes a sandbox page on another origin, and refuses one on the page's own", async (t) => {
    const { page, app, started } = await open(t);
    await page.evaluate('app.sandbox = "/sandbox.html"');
    await sees(page, /origin other than this one/);
    await page.evaluate(`app.sandbox = '${sandbox.url}'`);
    expect((await started(app)).parentFrame().url()).to.equal(`${sandbox.url}/`);
  });
});
