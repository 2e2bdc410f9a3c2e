// MCP Apps in the daemon's workbench, in Chromium: two official examples, and an app of our own that
// tries each guard against servers of this test's.
import { after, before, describe, it } from 'node:test';
import { expect } from 'chai';
import type { Frame, Page } from 'playwright-core';
import { launchBrowser } from '../support/browser.js';
import { serveOnLoopback } from '../support/loopback.js';
import { officialServer, startWithMcp, testServer } from '../support/mcp.js';
import { refusal, until } from '../support/until.js';
import { button, openWorkbench, runEnds, sees, type } from '../support/workbench-page.js';

const password = 'correct-horse-battery-staple';

/** A server that lets any page in, and notes what it is asked for. */
async function witness() {
  const paths: string[] = [];
  const server = await serveOnLoopback((request, response) => {
    paths.push(request.url!);
    response.writeHead(200, { 'access-control-allow-origin': '*' }).end('reached');
  });
  return { ...server, paths };
}

/** The app's own frame, inside the sandbox page. */
const appIn = (page: Page) =>
  until(() => page.frames().find((frame) => frame.parentFrame()?.parentFrame()), 'the app', 60_000);

/** An allowing click counts only once there has been time to read the question. */
async function allow(page: Page, name = 'Allow') {
  const option = button(page.locator('mcp-app'), name);
  await option.waitFor();
  await page.waitForTimeout(600);
  await option.click();
}

describe('MCP Apps in the workbench', () => {
  let browser, daemon, client, declared, undeclared;

  before(async () => {
    [browser, declared, undeclared] = await Promise.all([launchBrowser(), witness(), witness()]);
    // Only the first of these is an address. The others would widen the policy.
    const connectDomains = [declared.url, '*', 'http:', `x ${undeclared.url}`, '; form-action *'];
    const own = { ...testServer({ connectDomains }), env: { SERVICE_PASS: password } };
    daemon = await startWithMcp(
      {
        clock: officialServer('basic-vanillajs', '--stdio'),
        budget: { ...officialServer('budget-allocator', '--stdio'), trust: true },
        own: { ...own, autoApprove: ['show', 'counts', 'model_only'] },
      },
      [],
    );
    client = daemon.connect();
  });

  after(async () => {
    client?.close();
    await browser?.close();
    await daemon?.stop();
    for (const server of [declared, undeclared]) server?.close();
  });

  async function calling(t, tool: string) {
    for (const { id } of await client.list({})) await client.remove(id);
    const opened = await openWorkbench(browser, daemon.address);
    t.after(() => opened.context.close());
    await type(opened.page, `Call ${tool}`);
    return opened;
  }

  async function ownApp(t) {
    const { page } = await calling(t, 'own__show');
    const app: Frame = await appIn(page);
    await app.getByText('n is 7').waitFor();
    const request = (method: string, params: object) =>
      app.evaluate(`request(${JSON.stringify(method)}, ${JSON.stringify(params)})`);
    return { page, app, request, call: (name: string) => request('tools/call', { name }) };
  }

  it('runs server-basic-vanillajs, whose calls, messages and links ask first', async (t) => {
    const { page, context, errors } = await calling(t, 'clock__get-time');
    await button(page, 'Allow').click();
    const app = await appIn(page);
    const time = app.locator('#server-time');
    await time.getByText(/^\d{4}-/).waitFor();
    await runEnds(page);
    const first = await time.textContent();

    await button(app as never, 'Get Server Time').click();
    await sees(page, 'Allow this app to run get-time?');
    await allow(page);
    await time
      .filter({ hasNotText: first! })
      .getByText(/^\d{4}-/)
      .waitFor();

    await app.locator('#link-url').fill(`${declared.url}/link`);
    await button(app as never, 'Open Link').click();
    await sees(page, `${declared.url}/link`);
    expect(declared.paths).not.to.include('/link');
    const [tab] = await Promise.all([context.waitForEvent('page'), allow(page)]);
    await tab.getByText('reached').waitFor();
    expect(await tab.evaluate('opener')).to.equal(null);
    await tab.close();

    await app.locator('#message-text').fill('Fail halfway');
    await button(app as never, 'Send Message').click();
    await allow(page);
    await sees(page, 'The demo failed on purpose');
    expect(app.isDetached(), 'the app outlives its run and the next').to.equal(false);
    expect(errors).to.deep.equal([]);
  });

  it('runs server-budget-allocator, and again after a reload', async (t) => {
    const { page, errors } = await calling(t, 'budget__get-budget-data');
    const app = await appIn(page);
    await app.getByText('Engineering').first().waitFor();
    const before = await app.locator('body').innerText();
    await app.locator('input[type=range]').first().fill('60');
    expect(await app.locator('body').innerText()).not.to.equal(before);
    await until(async () => (await page.locator('mcp-app iframe').boundingBox())!.height > 400);
    await runEnds(page);
    await page.reload();
    await (await appIn(page)).getByText('Engineering').first().waitFor();
    expect(errors).to.deep.equal([]);
  });

  it('gives an app nothing of the page, its storage or the token', async (t) => {
    const { page, app } = await ownApp(t);
    expect(new URL(app.parentFrame()!.url()).origin).not.to.equal(daemon.origin);
    const attempts = [
      ...['top.document', 'parent.document', 'top.location.href', 'top.localStorage'],
      ...['localStorage', 'document.cookie', 'indexedDB.open("x")', 'top.location = "about:blank"'],
    ];
    for (const attempt of attempts)
      expect((await refusal(app.evaluate(attempt))).message, attempt).to.include('SecurityError');
    expect(await app.evaluate('[origin, open("about:blank")]')).to.deep.equal(['null', null]);
    const known = await app.evaluate(
      'JSON.stringify([heard, document.referrer, document.baseURI])',
    );
    expect(known).to.include('"theme":"light"').and.not.include(daemon.token);
    await page.emulateMedia({ colorScheme: 'dark' });
    await app.waitForFunction('heard["host-context-changed"]?.theme === "dark"');
  });

  it('lets an app reach only what it has declared', async (t) => {
    const { page, app } = await ownApp(t);
    const fetched = (url) => app.evaluate(`fetch('${url}').then((r) => r.text(), () => 'blocked')`);
    expect(await fetched(`${declared.url}/data`)).to.equal('reached');
    expect(await fetched(undeclared.url)).to.equal('blocked');
    expect(await fetched(`${daemon.origin}/health`)).to.equal('blocked');
    await app.evaluate(`
      window.blocked = new Set();
      addEventListener('securitypolicyviolation', (event) => blocked.add(event.effectiveDirective));
      notify('ui/notifications/sandbox-resource-ready', { html: 'x', csp: { connectDomains: ['${undeclared.url}'] } });
      const add = (tag, fields) => document.body.appendChild(Object.assign(document.createElement(tag), fields));
      add('img', { src: '${declared.url}/image' });
      add('script', { src: '${undeclared.url}/script' });
      add('link', { rel: 'stylesheet', href: '${undeclared.url}/style' });
      add('iframe', { src: '${undeclared.url}/frame' });
      navigator.sendBeacon('${undeclared.url}/beacon');
    `);
    await app.waitForFunction('blocked.size === 5');
    // The browser puts an error page in the place of an app that tries to leave.
    const leaving = async (frame: Frame, script: string) => {
      await frame.evaluate(`void setTimeout(() => ${script})`);
      await until(() => frame.url().startsWith('chrome-error:'));
    };
    await leaving(app, `(location = '${undeclared.url}/away')`);
    await page.reload();
    const again = await appIn(page);
    await again.getByText('n is 7').waitFor();
    await again.evaluate(
      `void document.body.insertAdjacentHTML('beforeend', '<form action="${undeclared.url}">')`,
    );
    await leaving(again, 'document.forms[0].submit()');
    expect(undeclared.paths).to.deep.equal([]);
    expect(declared.paths).not.to.include('/image');
    expect(page.url()).to.equal(`${daemon.origin}/`);
  });

  it("lets an app call only its own server's tools for apps, under the file's approvals", async (t) => {
    const { page, call, request } = await ownApp(t);
    for (const name of ['model_only', 'get-time', 'clock__get-time', 'exec'])
      expect(await call(name)).to.include(`no tool "${name}" for apps`);
    const listed = (await request('tools/list', {})).tools.map(({ name }) => name);
    expect(listed).to.include('refresh').and.not.include('model_only');

    const denied = call('refresh');
    await button(page, 'Reject').click();
    expect(await denied).to.include('denied');
    expect((await call('counts')).content[0].text).to.include('"refreshed":0');
    const [allowed] = await Promise.all([call('refresh'), allow(page, 'Allow while open')]);
    expect(allowed.content[0].text).to.equal('refreshed 1 [key]');
    expect((await call('refresh')).content[0].text).to.equal('refreshed 2 [key]');
    expect(await request('ui/open-link', { url: 'javascript:1' })).to.eql({ isError: true });
  });

  it('checks the same in the daemon, whatever the page has checked', async () => {
    const call = (body, server = 'own') => client.request('POST', `mcp/${server}/tools/call`, body);
    const reason = async (...values: [object, string?]) => (await refusal(call(...values))).message;
    expect(await reason({ name: 'model_only', approved: true })).to.include('no tool');
    expect(await reason({ name: 'refresh', approved: true }, 'clock')).to.include('no tool');
    expect(await reason({ name: 'refresh' })).to.include('approval');
    expect(await reason({ name: 'counts' }, 'other')).to.include('no MCP server');
    expect((await call({ name: 'counts' })).content).to.have.length(1);
    expect((await fetch(`${daemon.origin}/mcp/own/tools`)).status).to.equal(401);
  });
});
