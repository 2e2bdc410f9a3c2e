import { expect } from 'chai';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, describe, it } from 'node:test';
import type { Browser, Page } from 'playwright-core';
import { sampleProject } from '#agent';
import { launchBrowser } from '../support/browser.js';
import { modelFlags, startDaemon } from '../support/daemon-process.js';
import { temporaryFolder } from '../support/loopback.js';
import { startModelServer, type Reply } from '../support/model-server.js';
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

const bill = sampleProject['src/bill.js'];
const fence = (patch: string) => `\`\`\`diff\n${patch}\`\`\`\n`;
const create = (name: string) => `--- /dev/null\n+++ b/${name}\n@@ -0,0 +1 @@\n+${name}\n`;
const twoHunks = `--- a/src/bill.js
+++ b/src/bill.js
@@ -2,2 +2,2 @@
 export function withTip(cents, percent) {
-  return cents + (cents * percent) / 100;
+  return Math.round(cents + (cents * percent) / 100);
@@ -90 +90 @@
-  const share = Math.floor(cents / people);
+  const share = Math.ceil(cents / people);
`;

/** Each host gives a page on the sample project, and a way to its files that bypasses the product. */
const hosts = {
  async 'the daemon, on real files'(browser: Browser, baseUrl: string) {
    const workspace = temporaryFolder();
    const at = (name: string) => path.join(workspace, name);
    for (const [name, text] of Object.entries(sampleProject)) {
      fs.mkdirSync(path.dirname(at(name)), { recursive: true });
      fs.writeFileSync(at(name), text);
    }
    let daemon = await startDaemon(modelFlags(baseUrl), { workspace });
    const opened = await openWorkbench(browser, daemon.address);
    return {
      ...opened,
      read: async (name: string) =>
        fs.existsSync(at(name)) ? fs.readFileSync(at(name), 'utf8') : null,
      write: async (name: string, text: string) => fs.writeFileSync(at(name), text),
      async restart() {
        await daemon.stop('SIGKILL');
        daemon = await daemon.again();
        await opened.page.reload();
      },
      close: () => daemon.stop(),
    };
  },

  async 'the in-process host, on IndexedDB'(browser: Browser, baseUrl: string) {
    const server = await serveInProcessPage();
    const opened = await openWorkbench(browser, server.url);
    const { page } = opened;
    const store = (method: string, ...args: string[]) =>
      page.evaluate(`new Promise((resolve) => {
        indexedDB.open('liveturn-workspace').onsuccess = ({ target: { result } }) => {
          const files = result.transaction('files', 'readwrite').objectStore('files');
          files.${method}(...${JSON.stringify(args)}).onsuccess = ({ target }) => resolve(target.result ?? null);
          result.close();
        };
      })`);
    async function chooseModel() {
      await page.getByRole('button', { name: /Scripted demo/ }).click();
      await page.getByLabel('Provider').first().selectOption('anthropic');
      await page.getByLabel('Model name').fill('test-model');
      await page.getByLabel('Address').fill(baseUrl);
      await button(page, 'Use').click();
      await page.getByRole('button', { name: /test-model/ }).waitFor();
    }
    await chooseModel();
    return {
      ...opened,
      read: (name: string) => store('get', name),
      write: (name: string, text: string) => store('put', text, name),
      restart: () => page.reload(),
      close: server.close,
    };
  },
};

const card = (page: Page, number: number) =>
  page.getByRole('group', { name: `Review patch #${number}` });
const actions = (page: Page, number: number) =>
  page.locator('chat-transcript [part~=patch-actions]', { hasText: `Patch #${number}` });
const hasState = (page: Page, number: number, state: string) =>
  actions(page, number).getByText(state, { exact: true }).waitFor();

const showSession = (page: Page) => page.getByRole('navigation').getByText('Go on').click();

let browser: Browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

for (const [name, open] of Object.entries(hosts)) {
  // The steps are one session, in order.
  describe(`patches with ${name}`, () => {
    let model: Awaited<ReturnType<typeof startModelServer>>;
    let host: Awaited<ReturnType<typeof open>>;
    let page: Page;
    const ask = (...replies: Reply[]) => (model.replies.push(...replies), type(page, 'Go on'));

    before(async () => {
      model = await startModelServer();
      host = await open(browser, model.baseUrl);
      page = host.page;
    });
    after(async () => {
      await host?.context.close();
      await host?.close();
      model.close();
    });

    it('draws a streaming patch, and never offers one that was cut off (L7)', async () => {
      await ask({ text: `\`\`\`diff\n${twoHunks}`, hang: true });
      await sees(page.locator('diff-panel'), 'ceil');
      await button(page, 'Stop').click();
      await sees(page, 'Cut off, so it cannot be applied');
      await type(page, '/diff apply');
      await sees(page, 'No patch is pending.');
      expect(await button(page, 'Apply').count()).to.equal(0);
    });

    it('applies only the chosen hunks, and has keys that do nothing while someone types', async () => {
      await ask({ text: fence(twoHunks + create('docs/new/a.md') + create('b.md')) });
      await card(page, 1).waitFor();
      await page.keyboard.type('arA');
      expect([await composerOf(page).inputValue(), await host.read('src/bill.js')]).to.eql([
        'arA',
        bill,
      ]);

      await page.getByLabel('Include b.md').uncheck();
      await button(card(page, 1), 'Review').click();
      await page.getByLabel('Include hunk 1 of src/bill.js').uncheck();
      await page.keyboard.press('Escape');
      await sees(card(page, 1), '1/2');
      await type(page, '/diff apply');
      await hasState(page, 1, 'Partly applied');
      await sees(page, 'Hunk 2 of src/bill.js landed at line 17, not 90.');
      const files = await Promise.all(['src/bill.js', 'docs/new/a.md', 'b.md'].map(host.read));
      expect(files).to.eql([bill.replace('floor', 'ceil'), 'docs/new/a.md\n', null]);
    });

    it('undoes after a restart, but not over an edit (L8), and tells the agent', async () => {
      await host.restart();
      await showSession(page);
      await hasState(page, 1, 'Partly applied');
      await host.write('docs/new/a.md', 'mine\n');
      await button(actions(page, 1), 'Undo').click();
      await sees(page, 'docs/new/a.md has changed since the patch was applied');
      expect(await host.read('src/bill.js')).to.contain('ceil');

      await host.write('docs/new/a.md', 'docs/new/a.md\n');
      await type(page, '/diff undo');
      await hasState(page, 1, 'Undone');
      expect([await host.read('src/bill.js'), await host.read('docs/new/a.md')]).to.eql([
        bill,
        null,
      ]);

      await ask({ text: fence('--- README.md\n+++ README.md\n@@\n # tally\n+Once.\n') });
      await card(page, 2).waitFor();
      expect(JSON.stringify(model.requests.at(-1).body)).to.match(/Patch #1 \(.*\) was undone/);
    });

    it('applies once for two tabs, and shows both the same', async () => {
      const { page: other } = await openWorkbench(host.context, page.url());
      await showSession(other);
      const buttons = await Promise.all(
        [page, other].map((tab) => button(tab, 'Apply').elementHandle()),
      );
      await Promise.all(buttons.map((apply) => apply.evaluate((element) => element.click())));
      await hasState(other, 2, 'Applied');
      await other.close();
      await hasState(page, 2, 'Applied');
      expect((await host.read('README.md')).match(/Once/g)).to.eql(['Once']);
    });

    it('fails as a whole with the reason, and reviews and rejects by command and key', async () => {
      await ask({ text: fence(create('c.md') + create('.git/hooks/x')) + fence(create('d.md')) });
      await card(page, 3).waitFor();
      await type(page, '/diff apply 3');
      await hasState(page, 3, 'Failed');
      await sees(page.locator('diff-panel'), '.git/hooks/x is inside .git');

      await type(page, '/diff');
      await page
        .getByRole('dialog', { name: 'Review patch #4' })
        .locator('.scroller:focus')
        .waitFor();
      await page.keyboard.press('r');
      await hasState(page, 4, 'Rejected');
      expect([await host.read('c.md'), await host.read('d.md')]).to.eql([null, null]);
    });

    it('holds a tool for review, and allows all until that is revoked', async () => {
      const write = { name: 'write', input: { path: 'e.md', content: 'e\n' } };
      await ask({ calls: [write] }, { text: fence(create('f.md')) });
      await card(page, 5).waitFor();
      expect(await host.read('e.md')).to.equal(null);
      await button(page, 'Allow all').click();
      await hasState(page, 5, 'Applied');
      await hasState(page, 6, 'Applied');
      await runEnds(page);

      await button(page, 'Revoke').click();
      await button(page, 'Revoke').waitFor({ state: 'hidden' });
      await ask({ text: fence(create('g.md')) });
      await card(page, 7).waitFor();
      await button(actions(page, 5), 'Undo').click();
      await until(async () => (await host.read('e.md')) === null);
      expect([await host.read('f.md'), await host.read('g.md')]).to.eql(['f.md\n', null]);
    });

    it('keeps a choice and a comment over a reload, and sends the comment with the decision', async () => {
      await button(card(page, 7), 'Review').click();
      await page.locator('lt-review-diff ins').hover();
      await button(page, 'Comment on this line').click();
      await page.getByRole('textbox', { name: 'Comment on this line' }).fill('Call it h.');
      await page.keyboard.press('Enter');
      await sees(page, '1 comment goes to the agent');
      await page.getByRole('dialog').getByLabel('Include g.md').first().uncheck();
      await sees(page.getByRole('dialog'), 'left out');
      await page.reload();
      expect(await card(page, 7).getByLabel('Include g.md').isChecked()).to.equal(false);

      model.replies.push({ text: 'Noted.' });
      await button(page, 'Request changes').click();
      await sees(page, 'Noted.');
      expect(JSON.stringify(model.requests.at(-1).body.messages.at(-1))).to.contain(
        '+g.md\\nCall it h.',
      );
      await runEnds(page);
    });

    it("names, numbers and undoes a sub-agent's patch", async () => {
      const write = { name: 'write', input: { path: 'h.md', content: 'h\n' } };
      const delegate = { name: 'agent', input: { task: 'Write h' } };
      await ask(
        { calls: [delegate] },
        { calls: [write] },
        { text: 'Done.' },
        { text: 'All done.' },
      );
      await sees(card(page, 8), 'assistant › assistant');
      await button(page, 'Apply').click();
      await sees(page, 'All done.');
      expect(await host.read('h.md')).to.equal('h\n');
      await button(actions(page, 8), 'Undo').click();
      await hasState(page, 8, 'Undone');
      expect(await host.read('h.md')).to.equal(null);
    });

    it("reviews a loop's patches, with Allow all and Undo", async () => {
      const loops = page.getByRole('region', { name: 'Loops' });
      model.replies.push({ text: fence(create('i.md')) }, { text: fence(create('j.md')) });
      await type(page, '/loop assistant --every 1h --times 2 Write');
      await button(loops, 'Allow all').click();
      await sees(loops, 'Patches are applied without review.');
      await button(loops, 'Suspend loop 1').click();
      await button(loops, 'Resume loop 1').click();
      await until(async () => (await host.read('j.md')) !== null);

      await type(page, '/diff loop 1 undo 1');
      await sees(page, 'Patch #1 of loop 1 was undone.');
      await type(page, '/log 1');
      await button(
        page.locator('.note [part~=patch-actions]', { hasText: 'Patch #2' }),
        'Undo',
      ).click();
      await until(async () => (await host.read('j.md')) === null);
      expect(await host.read('i.md')).to.equal(null);
      expect(host.errors).to.eql([]);
    });
  });
}
