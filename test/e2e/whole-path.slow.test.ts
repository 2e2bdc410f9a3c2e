import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { after, before, describe, it } from 'node:test';
import { expect } from 'chai';
import { build } from 'esbuild';
import { agentCommand } from '#daemon/acp/testing/command.js';
import { launchBrowser } from '../support/browser.js';
import { modelFlags, startDaemon } from '../support/daemon-process.js';
import { serveOnLoopback } from '../support/loopback.js';
import { startModelServer } from '../support/model-server.js';
import { until } from '../support/until.js';
import {
  button,
  composerOf,
  openWorkbench,
  runEnds,
  sees,
  type,
} from '../support/workbench-page.js';

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

async function setUp(test, replies, env = {}) {
  const model = await startModelServer(...replies);
  let daemon = await startDaemon(modelFlags(model.baseUrl), { env });
  const { page, context, errors } = await openWorkbench(browser, daemon.address);
  test.after(() => Promise.all([context.close(), daemon.stop(), model.close()]));
  return {
    model,
    daemon,
    page,
    context,
    errors,
    restart: async () => (daemon = await daemon.again()),
  };
}

describe('from a model to the screen', { concurrency: 2 }, () => {
  it('shows thinking, a tool and text in order, stops, and has it all after a restart', async (test) => {
    const key = 'key-that-must-stay-on-the-server';
    const replies = [
      { thinking: 'The notes will tell.', calls: [{ name: 'read', input: { path: 'notes.txt' } }] },
      { text: 'The notes say that', hang: true },
    ];
    const { model, daemon, page, errors, restart } = await setUp(test, replies, {
      ANTHROPIC_API_KEY: key,
    });
    writeFileSync(path.join(daemon.workspace, 'notes.txt'), 'Buy milk');
    expect(page.url(), 'the token leaves the address bar').to.equal(`${daemon.origin}/`);
    const requests = [];
    page.on(
      'request',
      (request) => request.resourceType() === 'fetch' && requests.push(request.url()),
    );

    await page.waitForFunction(() => document.activeElement?.localName === 'agent-chat');
    await page.keyboard.type('What do my notes say?');
    await page.keyboard.press('Enter');
    await sees(page, 'The notes say that');
    requests.length = 0;
    await button(page, 'Stop').click();
    await until(() => !model.requests[1].isOpen);

    async function expectTheTurn() {
      const landmarks = [
        page.locator('thinking-strip'),
        page.locator('tool-row'),
        page.getByText('The notes say that'),
        page.getByText('[interrupted]'),
      ];
      const tops = [];
      for (const landmark of landmarks) await landmark.waitFor();
      for (const landmark of landmarks) tops.push((await landmark.boundingBox()).y);
      expect(tops).to.deep.equal(tops.toSorted((a, b) => a - b));
    }
    await expectTheTurn();
    expect(requests, 'the page does not poll').to.deep.equal([]);

    const { code, stderr } = await daemon.stop();
    expect([code, stderr.includes(key), stderr.includes(daemon.token)]).to.deep.equal([
      0,
      false,
      false,
    ]);
    await restart();
    await page.reload();
    await expectTheTurn();
    await type(page, 'Go on');
    await sees(page, /Reply to \d+ messages/);
    expect(JSON.stringify(model.requests[2].body.messages))
      .to.include('Buy milk')
      .and.include('The notes say that');
    expect(errors).to.deep.equal([]);
  });

  it('recovers by itself from a killed daemon, and loses no prompt typed meanwhile', async (test) => {
    const { daemon, page, context, restart } = await setUp(test, [
      { text: 'Halfway there', hang: true },
      { text: 'Second answer' },
      { text: 'Third answer' },
    ]);
    await type(page, 'First');
    await sees(page, 'Halfway there');
    await daemon.stop('SIGKILL');
    await sees(page, /offline|reconnecting/i);
    await type(page, 'Typed while offline');
    await sees(page, 'Typed while offline');
    const second = await restart();
    await sees(page, 'Second answer');
    await sees(page, '[interrupted]');

    await second.stop('SIGKILL');
    await type(page, 'Typed before closing the tab');
    await sees(page, 'Typed before closing');
    await page.close();
    await restart();
    await sees((await openWorkbench(context, daemon.origin)).page, 'Third answer');
  });

  it("serves one tag on another application's page, which a reload returns to", async (test) => {
    const { outputFiles } = await build({
      entryPoints: ['packages/elements/src/define.ts'],
      bundle: true,
      format: 'esm',
      write: false,
    });
    const site = await serveOnLoopback(({ url }, response) => {
      if (url === '/kit.js')
        return void response.setHeader('content-type', 'text/javascript').end(outputFiles[0].text);
      const tag = `<agent-chat src="${daemon.address.replace('http', 'ws')}"></agent-chat>`;
      response
        .setHeader('content-type', 'text/html')
        .end(`<!doctype html><script type="module" src="/kit.js"></script>${tag}`);
    });
    const daemon = await startDaemon(['--allow-origin', site.url]);
    const { page, context } = await openWorkbench(browser, site.url);
    test.after(() => Promise.all([context.close(), daemon.stop(), site.close()]));
    await type(page, 'Write at length');
    await sees(page, 'This goes on');
    await page.reload();
    await button(page, 'Stop').click();
    await sees(page, '[interrupted]');
  });

  it('tells a visitor without the token what to do', async (test) => {
    const { daemon } = await setUp(test, []);
    const stranger = await browser.newPage();
    const response = await stranger.goto(daemon.origin);
    await sees(stranger, 'Open the address that the daemon printed');
    expect(response.headers()['content-security-policy'])
      .to.include("default-src 'none'")
      .and.not.include('unsafe');
    await stranger.close();
  });

  it('gives an ACP agent the whole interface, also after a restart', async (test) => {
    let daemon = await startDaemon(['--acp', agentCommand('--loads')]);
    const { page, context } = await openWorkbench(browser, daemon.address);
    test.after(() => Promise.all([context.close(), daemon.stop()]));
    await composerOf(page).pressSequentially('/rev');
    await sees(page, 'Review the changes');
    await type(page, '/review now');
    await sees(page, 'New: /review now');
    await type(page, 'work');
    await sees(page, 'Change the greeting');
    await sees(page.locator('approval-card'), 'goodbye');
    await page.reload();
    await button(page, 'Just this once').click();
    await sees(page, 'You chose once.');
    await runEnds(page);
    await daemon.stop();
    daemon = await daemon.again();
    await type(page, 'still there?');
    await sees(page, 'Loaded: still there?');
  });
});
