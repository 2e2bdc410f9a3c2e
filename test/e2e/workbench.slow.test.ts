import { readFileSync } from 'node:fs';
import { after, before, describe, it } from 'node:test';
import axe from 'axe-core';
import { expect } from 'chai';
import { buildSync } from 'esbuild';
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
  serveInProcessPage,
  type,
} from '../support/workbench-page.js';

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

const hosts = {
  daemon: () => startDaemon().then(({ address, stop }) => ({ address, stop })),
  'in-process host': () =>
    serveInProcessPage().then(({ url, close }) => ({ address: url, stop: close })),
};

async function open(test, host: string, options = {}, script = '') {
  const { address, stop } = await hosts[host]();
  const context = await browser.newContext(options);
  if (script) await context.addInitScript(script);
  const opened = await openWorkbench(context, address);
  test.after(async () => {
    await opened.context.close();
    await stop();
    expect(opened.errors).to.deep.equal([]);
  });
  return { ...opened, address, list: opened.page.getByRole('navigation') };
}

async function expectAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate('axe.run()');
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).to.deep.equal([]);
}

describe('the workbench', { concurrency: 2 }, () => {
  it("takes the commands of a page that is built from the package's exports", async (test) => {
    const files = {
      '/': '<link rel="stylesheet" href="stdin.css"><script type="module" src="stdin.js"></script>',
    };
    const types = { '/': 'text/html', '/stdin.js': 'text/javascript', '/stdin.css': 'text/css' };
    const site = await serveOnLoopback(({ url }, response) => {
      const name = url.split('?')[0];
      response.setHeader('content-type', types[name] ?? 'text/plain').end(files[name]);
    });
    const daemon = await startDaemon(['--allow-origin', site.url]);
    test.after(() => (site.close(), daemon.stop()));
    const { origin, search } = new URL(daemon.address);
    const contents = `import { daemonBackend, mountWorkbench } from 'liveturn/workbench';
      import 'liveturn/workbench.css';
      const answer = (title) => (args, { pane }) => pane.show({ title: title + args });
      mountWorkbench({
        connect: () => daemonBackend('${origin}'),
        commands: [
          { name: 'Greet', description: 'Say hello', run: answer('Hello, ') },
          { name: 'theme', description: 'Our theme', run: answer('Only ours') },
        ],
      });`;
    const stdin = { contents, resolveDir: '.' };
    const built = buildSync({ stdin, bundle: true, format: 'esm', outdir: '/', write: false });
    for (const { path, text } of built.outputFiles) files[path] = text;
    const { page, context } = await openWorkbench(browser, `${site.url}/${search}`);
    test.after(() => context.close());
    for (const [line, shown] of [
      ['/greet Ada', 'Hello, Ada'],
      ['/theme', 'Only ours'],
      ['/help', 'Say hello'],
    ]) {
      await type(page, line);
      await sees(page.locator('.note'), shown);
    }
  });

  for (const host of Object.keys(hosts)) {
    it(`runs panes side by side, and manages sessions, on the ${host}`, async (test) => {
      const { page, list } = await open(test, host);
      const [left, right] = [0, 1].map((index) => page.locator('.pane').nth(index));
      await button(left, 'Write at length').click();
      await type(left, '/split');
      await type(right, 'Write at length');
      await sees(right, 'This goes on');
      await until(async () => (await list.getByText('Running').count()) === 2);
      await button(right, 'Stop').click();
      await sees(right, '[interrupted]');
      const headings = await left.locator('h3').count();
      await until(async () => (await left.locator('h3').count()) > headings);
      await button(left, 'Stop').click();

      await type(right, '/rename Milk & <b>honey</b>');
      await type(right, 'Edit a file');
      await sees(list, 'Needs you');
      await right.getByRole('button', { name: /^Apply/ }).click();
      await sees(right, 'The file is changed.');
      await runEnds(right);
      await page.reload();
      await sees(right, 'The file is changed.');

      await list.getByRole('searchbox').fill('DEFAULT currency');
      await until(async () => (await list.getByRole('listitem').count()) === 1);
      const choose = async (action) => (
        await button(list, 'Actions for Milk & <b>honey</b>').click(),
        button(list, action).click()
      );
      const [download] = await Promise.all([
        page.waitForEvent('download'),
        choose('Export as JSON'),
      ]);
      expect(JSON.parse(readFileSync(await download.path(), 'utf8')))
        .to.include({ version: 1 })
        .and.have.property('messages')
        .with.length(4);
      await choose('Delete');
      await right.waitFor({ state: 'detached' });
      await sees(list, 'No chats found');
    });

    it(`runs commands, agents and loops on the ${host}`, async (test) => {
      const { page } = await open(test, host);
      const [pane, loops] = [page.locator('.pane'), page.getByRole('region', { name: 'Loops' })];
      async function command(text, answer) {
        await type(pane, text);
        await sees(pane.locator('.note'), answer);
      }
      await command('/help', '/inject N TEXT');
      await command('/frobnicate now', 'There is no command /frobnicate');
      await command('/mem add Likes tea', 'Likes tea');
      await command('/model other', 'To use other');

      await command('/loop assistant --every 0.2s --times 500 Count the files', 'Loop 1 runs');
      await command('/inject 1 And be quick', 'next iteration');
      await command('/watch 1', /The project has \d+ files/);
      await sees(pane.locator('.note'), 'And be quick');
      await composerOf(pane).press('Enter');
      await pane.locator('.note').waitFor({ state: 'detached' });
      expect(
        await pane.getByText('The project has').count(),
        'a loop shows in no pane by itself',
      ).to.equal(0);
      await command('/suspend 1', 'suspended');
      await command('/log 1', 'The project has');
      await command('/loop assistant Edit a file', 'Loop 2 runs');
      await loops.getByRole('button', { name: /^Reject/ }).click();
      await button(loops, 'Stop loop 2').click();
      await button(page, 'Stop loop').click();
      await command('/resume 1', 'running');
      await type(pane, '/kill 1');
      await button(page, 'Stop loop').click();
      await sees(pane.locator('.note'), 'killed');
      await loops.waitFor({ state: 'detached' });
      await command('/loops', /killed.*Edit a file/);

      await command('/agent SCRIBE', 'scribe answers');
      await type(pane, '/etc/hosts is a path');
      await sees(pane, 'The line became a tool row');
      await command('/verbose on', 'Verbose is on');
      await sees(pane, '/read README.md');
      await type(pane, '/theme dark');
      await page.waitForFunction(
        () => getComputedStyle(document.documentElement).colorScheme === 'dark',
      );
      await expectAccessible(page);
    });
  }

  it('gives Escape to a note and then to the run, wherever the last click was', async (test) => {
    const { page } = await open(test, 'in-process host');
    await type(page, 'Write at length');
    await sees(page, 'This goes on');
    await type(page, '/help');
    await page.getByText('List the commands').click();
    await page.keyboard.press('Escape');
    await page.getByText('List the commands').waitFor({ state: 'hidden' });
    expect(await button(page, 'Stop').isVisible()).to.equal(true);
    await page.getByRole('heading', { name: 'liveturn' }).click();
    await page.keyboard.press('Escape');
    await sees(page, '[interrupted]');

    await type(page, `/rename ${'x'.repeat(600)}`);
    await sees(page, 'at most 200 characters');
    const scan = { name: 'scan.bmp', mimeType: 'image/bmp', buffer: Buffer.from('BM\0\0') };
    await page.locator('input[type=file]').setInputFiles(scan);
    await sees(page, 'cannot read this kind of file');
  });

  it('is truthful while the daemon is away, and finds an old pending patch after it', async (test) => {
    const patch = '```diff\n--- /dev/null\n+++ b/new.txt\n@@ -0,0 +1 @@\n+Hello\n```\n';
    const model = await startModelServer({ text: patch }, { text: 'Working on it', hang: true });
    let daemon = await startDaemon(modelFlags(model.baseUrl), {
      env: { ANTHROPIC_API_KEY: 'test' },
    });
    const { page, context } = await openWorkbench(browser, daemon.address);
    test.after(() => Promise.all([context.close(), daemon.stop(), model.close()]));
    const list = page.getByRole('navigation');
    await type(page, 'Old proposal');
    await sees(list, 'Needs you');
    await runEnds(page);
    const client = daemon.connect();
    for (let count = 0; count < 101; count++) await client.create({ title: `Newer ${count}` });
    client.close();
    await type(page, '/new');
    await sees(page, 'What shall we work on?');
    await type(page, 'Go');
    await sees(page, 'Working on it');

    await daemon.stop('SIGKILL');
    await sees(page, 'Offline');
    await page.keyboard.press('Escape');
    await sees(page, 'Stopping…');
    expect(await page.getByText('[interrupted]').count()).to.equal(0);
    await button(list, 'Newer 100').click();
    await sees(page, 'will show when the connection is back');

    daemon = await daemon.again();
    await page.reload();
    await list.getByRole('button', { name: 'Old proposal Needs you' }).waitFor();
    expect(await page.title()).to.match(/^\(!\)/);
  });

  it('works on a phone, with a command, sub-agents and a plan', async (test) => {
    const { page, list } = await open(test, 'daemon', {
      viewport: { width: 360, height: 640 },
      hasTouch: true,
      isMobile: true,
    });
    await button(page, 'Run the tests').tap();
    await button(page, 'Allow').tap();
    await sees(page, 'A test fails');
    for (const prompt of ['Fetch a page', 'Send out sub-agents', 'Follow a plan']) {
      await composerOf(page).fill(prompt);
      await page.locator('prompt-composer [part~=send]').tap();
    }
    await sees(page.locator('approval-card'), 'example.com');
    await button(page, 'Reject').tap();
    await sees(page, 'Both have reported');
    await sees(page, 'only split has a test');
    await runEnds(page);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).to.equal(360);
    await button(page, 'Sessions').tap();
    await expectAccessible(page);
    await button(list, 'New chat').tap();
    await list.waitFor({ state: 'hidden' });
    await sees(page, 'Remember something');
  });

  it('in process, takes a provider, keeps its key in memory only, and outlives the tab whose worker serves', async (test) => {
    const model = await startModelServer({ text: 'Straight from the browser' });
    test.after(model.close);
    const { page, context, address } = await open(
      test,
      'in-process host',
      {},
      'delete globalThis.SharedWorker',
    );
    await sees(page, 'Take the tour');
    expect(
      await button(page, 'Run the tests').count(),
      'it offers nothing that it cannot do',
    ).to.equal(0);
    await button(page, 'Model: Scripted demo').click();
    await page.getByLabel('Provider').first().selectOption('openai');
    await page.getByLabel('Model name').fill('test-model');
    await page.getByLabel('Address').fill(model.baseUrl);
    await page.getByLabel('API key').fill('key-for-memory-only');
    await button(page, 'Use').click();
    await button(page, 'Model: test-model').waitFor();
    await type(page, 'Hello');
    await sees(page, 'Straight from the browser');
    expect(model.requests[0].headers.authorization).to.equal('Bearer key-for-memory-only');
    await runEnds(page);
    await type(page, '/loop assistant --every 1h Hello');
    await until(() => model.requests.length === 2);

    // The second tab waits for the lock ahead of its own worker, which holds the handover open.
    await context.addInitScript(`navigator.locks.request('liveturn:serving', () => served);
      var served = new Promise((resolve) => (globalThis.letWorkerServe = resolve));`);
    const second = (await openWorkbench(context, address)).page;
    await sees(second, 'Straight from the browser');
    await page.close();
    await type(second, 'Count the files');
    await second.evaluate('letWorkerServe()');
    await button(second, 'Resume loop 1').waitFor();
    await sees(second, 'The key for test-model is gone');
    expect(JSON.stringify(await context.storageState({ indexedDB: true })))
      .to.include('Straight from')
      .and.not.include('key-for-memory');
  });
});
