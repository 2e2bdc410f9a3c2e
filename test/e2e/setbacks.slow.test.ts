// What the user sees when a run or a loop goes wrong, and when a tab of the in-process host reloads.
import { after, before, describe, it } from 'node:test';
import { expect } from 'chai';
import { launchBrowser } from '../support/browser.js';
import { modelFlags, startDaemon } from '../support/daemon-process.js';
import { errorReply, startModelServer } from '../support/model-server.js';
import { until } from '../support/until.js';
import {
  button,
  openWorkbench,
  runEnds,
  sees,
  serveInProcessPage,
  type,
} from '../support/workbench-page.js';

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

const call = (name, input = {}) => ({ calls: [{ name, input }] });
const refusal = errorReply(400, 'Not now');

describe('on the daemon', () => {
  async function open(test, replies, flags = []) {
    const model = await startModelServer(...replies);
    const daemon = await startDaemon([...modelFlags(model.baseUrl), ...flags]);
    const { page, context } = await openWorkbench(browser, daemon.address);
    test.after(() => Promise.all([context.close(), daemon.stop(), model.close()]));
    return { page, model, daemon };
  }

  it('Retry and Continue go on from what was done', async (test) => {
    const busy = errorReply(529, 'Busy', { 'retry-after': '0' });
    const note = call('mem', { action: 'add', text: 'Once' });
    const replies = [note, busy, busy, refusal, call('list'), call('list'), { text: 'All done.' }];
    const { page, model } = await open(test, replies, ['--max-model-calls', '2']);
    await type(page, 'Go');
    await button(page, 'Retry').waitFor();
    expect(await page.locator('chat-message').getByText('Trying again').count()).to.equal(1);
    await button(page, 'Retry').click();
    await sees(page, "this run's limit of 2 model calls");
    expect(model.requests[4].body).to.deep.equal(model.requests[3].body);
    await page.reload();
    await button(page, 'Continue').click();
    await sees(page, 'All done.');
    expect(await page.getByRole('button', { name: /^(Retry|Continue)$/ }).count()).to.equal(0);
  });

  it('a loop shows that it fails or was cut off, and asks before it is killed', async (test) => {
    const { page, model, daemon } = await open(test, [
      refusal,
      refusal,
      { text: 'So', hang: true },
    ]);
    const loops = page.getByRole('region', { name: 'Loops' });
    await type(page, '/loop assistant --every 0.1s --times 2 Check the build');
    await sees(loops, 'The last 2 iterations failed: Not now');

    await type(page, '/loop assistant Watch the logs');
    await until(() => model.requests.length === 3);
    await daemon.stop('SIGKILL');
    const again = await daemon.again();
    test.after(() => again.stop());
    await page.reload();
    await sees(loops, 'Cut off: the host stopped');

    await button(loops, 'Dismiss loop 1').click();
    await button(loops, 'Stop loop 2').click();
    await button(page, 'Cancel').click();
    await type(page, '/inject 2 Still there');
    await sees(page, 'will get it');
    await button(loops, 'Stop loop 2').click();
    await button(page, 'Stop loop').click();
    await loops.waitFor({ state: 'detached' });
  });

  it('every target in the loop bar is at least 24 px, those of a patch too', async (test) => {
    const { page } = await open(test, [call('write', { path: 'a.txt', content: 'x\n' })]);
    const loops = page.getByRole('region', { name: 'Loops' });
    await type(page, '/loop assistant Write a file');
    await loops.getByRole('button', { name: /^Apply/ }).waitFor();
    const targets = loops
      .locator('button, a, summary, label, :not(label) > input')
      .filter({ visible: true });
    for (const width of [1000, 320]) {
      await page.setViewportSize({ width, height: 600 });
      for (const target of await targets.all()) {
        const box = await target.boundingBox();
        expect(Math.min(box.width, box.height), await target.innerText()).to.be.at.least(24);
      }
    }
  });
});

describe('on the in-process host', () => {
  /** A tab's own worker is sure to end with a reload, where a shared one may just outlast it. */
  const ownWorkers = 'delete globalThis.SharedWorker';

  async function open(test, replies, script = '') {
    const [site, model] = await Promise.all([serveInProcessPage(), startModelServer(...replies)]);
    const context = await browser.newContext();
    await context.addInitScript({ content: `${script};` });
    test.after(() => Promise.all([context.close(), site.close(), model.close()]));
    const { page } = await openWorkbench(context, site.url);
    await button(page, 'Model: Scripted demo').click();
    await page.getByLabel('Provider').first().selectOption('openai');
    await page.getByLabel('Model name').fill('test-model');
    await page.getByLabel('Address').fill(model.baseUrl);
    await page.getByLabel('API key').fill('the-first-key-given');
    await button(page, 'Use').click();
    await button(page, 'Model: test-model').waitFor();
    return { page, model, context, url: site.url };
  }

  it('a reload keeps the model, and asks for its key unless that was to be stored', async (test) => {
    const { page, model, context } = await open(
      test,
      [{ text: 'One.' }, { text: 'Two.' }],
      ownWorkers,
    );
    await page.reload();
    expect(JSON.stringify(await context.storageState({ indexedDB: true })))
      .to.include('test-model')
      .and.not.include('first-key');
    await type(page, 'Hello');
    await sees(page, 'The key for test-model was not stored');
    await button(page, 'Cancel').click();
    await sees(page, 'Not sent: The model needs its key');
    expect(await page.getByText('demo model is scripted').count()).to.equal(0);
    await button(page, 'Retry').click();
    await page.getByLabel('API key').fill('the-second-key-given');
    await page.getByLabel('Store the key').check();
    await button(page, 'Use').click();
    await sees(page, 'One.');
    await runEnds(page);
    await page.reload();
    await type(page, 'Again');
    await sees(page, 'Two.');
    expect(model.requests.map(({ headers }) => headers.authorization)).to.deep.equal(
      Array(2).fill('Bearer the-second-key-given'),
    );
  });

  it('the demo does not answer in a chat whose model was never stored', async (test) => {
    const { page } = await open(test, [{ text: 'One.' }], ownWorkers);
    await type(page, 'Hello');
    await sees(page, 'One.');
    await runEnds(page);
    // A command is confirmed once all before it is stored, so the reply then outlasts a reload.
    await type(page, '/agent reviewer');
    await sees(page.locator('.note'), 'reviewer answers');
    await page.evaluate(
      `new Promise((done) => (indexedDB.deleteDatabase('liveturn-settings').onsuccess = done))`,
    );
    await page.reload();
    await type(page, 'Again');
    await sees(page, 'This chat was with test-model');
  });

  it("reloading the first tab leaves another's run going", async (test) => {
    const { page, model, context, url } = await open(test, [{ text: 'Working', hang: true }]);
    const second = (await openWorkbench(context, url)).page;
    await type(second, 'Go');
    await sees(second, 'Working');
    await page.reload();
    await button(page, 'Model: test-model').waitFor();
    await button(page, 'Stop').waitFor();
    expect(model.requests[0].isOpen).to.equal(true);
  });

  it('a reload as an approval appears leaves calls that never ran interrupted', async (test) => {
    const calls = ['a', 'b'].map((path) => ({ name: 'write', input: { path, content: 'x' } }));
    const { page } = await open(test, [{ calls }], ownWorkers);
    await type(page, 'Go');
    await page.getByRole('button', { name: /^Apply/ }).waitFor();
    await page.reload();
    await sees(page, '[interrupted]');
    await sees(page.locator('tool-row').nth(1), 'Interrupted');
    expect(await page.getByText('Outcome unknown').count()).to.equal(0);
  });

  it('says so if the browser will not keep its storage', async (test) => {
    const { page } = await open(
      test,
      [],
      `navigator.storage.persist = async () => !!sessionStorage.keeps`,
    );
    await sees(page, 'may clear these chats');
    await page.evaluate('sessionStorage.keeps = 1');
    await page.reload();
    await page.getByRole('button', { name: /^Model: / }).waitFor();
    expect(await page.getByText('may clear').count()).to.equal(0);
  });
});
