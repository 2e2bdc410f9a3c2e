// `<agent-chat history>` as a whole, in a browser: reloads, tabs, a failing archive and a daemon.
import { after, before, describe, it } from 'node:test';
import { expect } from 'chai';
import { isOnScreen } from '#elements/testing/on-screen.js';
import { launchBrowser } from '../../support/browser.js';
import { startDaemon } from '../../support/daemon-process.js';
import { until } from '../../support/until.js';
import {
  button,
  composerOf,
  openWorkbench,
  runEnds,
  sees,
  type,
} from '../../support/workbench-page.js';
import { startSite } from './site.js';

const inBrowser = '<agent-chat src="/api/chat" history></agent-chat>';
const onRoutes = '<agent-chat class="routes"></agent-chat>';
const note = { name: 'note.txt', mimeType: 'text/plain', buffer: Buffer.from('Size 42') };

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

async function open(test, markup, prepare = (site) => site) {
  const site = await startSite(markup);
  prepare(site);
  const { page, context, errors } = await openWorkbench(browser, site.url);
  test.after(async () => {
    await context.close();
    site.close();
    expect(errors).to.deep.equal([]);
  });
  return { site, page, context };
}

const log = (page) => page.getByRole('log');
const row = (page, title) => page.locator('session-list li').filter({ hasText: title });
const choose = (page, title) => row(page, title).getByRole('button').first().click();
const shows = (page, words) =>
  page.waitForFunction(`{ const __name = (f) => f; (${isOnScreen})(${JSON.stringify(words)}) }`);
const hasDraft = (page, text) => until(async () => (await composerOf(page).inputValue()) === text);

async function ask(page, prompt) {
  await type(page, prompt);
  await sees(log(page), `About ${prompt}.`);
}

async function remove(page, title) {
  await button(page, `Actions for ${title}`).click();
  await button(page, 'Delete').click();
  await sees(page, `Deleted “${title}”`);
}

const filesKept = (page) =>
  page.evaluate(`new Promise((resolve) => {
    indexedDB.open('liveturn-drafts').onsuccess = ({ target: { result } }) => {
      result.transaction('files').objectStore('files').count().onsuccess = ({ target }) => resolve(target.result);
    };
  })`);

for (const [place, markup] of Object.entries({
  'the browser': inBrowser,
  'its own routes': onRoutes,
})) {
  describe(`a chat with its history in ${place}`, () => {
    it('shows a reply that a reload cut off as interrupted, with its text', async (test) => {
      const { page } = await open(test, markup);
      await ask(page, 'slow');
      await page.reload();
      await shows(page, '[interrupted]');
      await shows(page, 'About slow.');
      expect(await button(page, 'Next version').count()).to.equal(0);
      await ask(page, 'more');
    });

    it('rejoins a reply after a reload if the backend can resume', async (test) => {
      const { page, site } = await open(test, markup, (site) => (site.canResume = true));
      await ask(page, 'slow');
      await page.reload();
      await button(page, 'Stop').waitFor();
      site.openGate();
      await sees(page, /^About slow\. And the rest\.$/);
      await runEnds(page);
      expect(await page.getByText('About slow').count()).to.equal(1);
      expect(site.requests).to.have.length(1);
    });

    it('keeps an approval across a reload, and runs the tool once it is given', async (test) => {
      const { page, site } = await open(test, markup);
      await ask(page, 'refund');
      await button(page, 'Allow').waitFor();
      await page.reload();
      await sees(row(page, 'refund'), 'Needs you');
      expect(site.refunds).to.equal(0);
      await button(page, 'Allow').click();
      await shows(page, 'The tool is done.');
      expect(site.refunds).to.equal(1);
    });

    it('loses nothing when two tabs write to one chat', async (test) => {
      const { page, context, site } = await open(test, markup);
      await ask(page, 'first');
      const { page: other } = await openWorkbench(context, site.url);
      await choose(other, 'first');
      await sees(other, 'About first.');
      await Promise.all([type(page, 'left'), type(other, 'right')]);
      for (const tab of [page, other])
        for (const side of ['left', 'right']) await sees(tab, `About ${side}.`);
      await other.reload();
      for (const prompt of ['first', 'left', 'right']) await sees(other, `About ${prompt}.`);
    });

    it('deletes a chat although the page is closed before the time to undo is up', async (test) => {
      const { page, context, site } = await open(test, markup);
      await ask(page, 'first');
      await runEnds(page);
      await remove(page, 'first');
      await page.goto('about:blank');
      const { page: next } = await openWorkbench(context, site.url);
      await sees(next, 'No chats yet');
      await until(() =>
        next.evaluate(
          async () => (await document.querySelector('agent-chat').directory.list()).length === 0,
        ),
      );
    });
  });
}

describe('a chat with history', () => {
  it("goes on with a run that the user has left, with the page's context and tools", async (test) => {
    const { page, site } = await open(test, inBrowser);
    await page.evaluate(`{
      const chat = document.querySelector('agent-chat');
      window.ids = [];
      chat.addEventListener('lt-session', ({ id }) => ids.push(id === chat.sessionId && id));
      chat.provide({ description: 'The cart', value: 'two boots' });
      window.withdraw = chat.addTool({ name: 'inPage', description: 'Looks.', run: () => 'Seen in the page' });
    }`);
    await ask(page, 'slow inPage');
    await button(page, 'New chat').click();
    await ask(page, 'second');
    await sees(row(page, 'slow'), 'Running');
    expect(JSON.stringify(site.requests[1])).to.include('two boots').and.include('Looks.');
    site.openGate();
    await until(() => site.requests[2]);
    expect(JSON.stringify(site.requests[2])).to.include('Seen in the page');
    expect(await log(page).getByText('And the rest').count()).to.equal(0);

    await page.evaluate('withdraw()');
    await choose(page, 'slow');
    await shows(page, 'The tool is done.');
    await ask(page, 'third');
    expect(JSON.stringify(site.requests[3])).to.include('two boots').and.not.include('Looks.');
    expect(await page.evaluate('ids')).to.deep.equal([site.requests[1].id, site.requests[0].id]);
  });

  it('opens the chat that the application names, and a new one when that is cleared', async (test) => {
    const { page, site } = await open(
      test,
      '<agent-chat class="routes" session-id="order-7"></agent-chat>',
    );
    await ask(page, 'first');
    await page.evaluate(() => document.querySelector('agent-chat').removeAttribute('session-id'));
    await log(page).getByText('About first').waitFor({ state: 'detached' });
    await ask(page, 'second');
    await until(() => site.chats.size === 2);
    expect(site.chats.get('order-7').title).to.equal('first');
    await page.reload();
    await shows(page, 'About first.');
  });

  it('says that a save fails, keeps the chat across a reload, and saves it later', async (test) => {
    const { page, site } = await open(test, onRoutes, ({ failing }) => failing.add('PUT'));
    await ask(page, 'first');
    await sees(page, /not saved yet.*503/);
    await page.reload();
    await shows(page, 'About first.');
    site.failing.clear();
    await until(() => JSON.stringify([...site.chats]).includes('About first.'));
    await page.getByText('not saved yet').waitFor({ state: 'detached' });
  });

  it('can be used while the whole archive is down', async (test) => {
    const { page, site } = await open(test, onRoutes, ({ failing }) =>
      failing.add('PUT').add('GET'),
    );
    await shows(page, 'Chats could not be loaded');
    await ask(page, 'first');
    site.failing.clear();
    await until(() => site.chats.size === 1);
    await row(page, 'first').waitFor();
  });

  it('keeps each draft and its files with its own chat, until it is sent or deleted', async (test) => {
    const { page, site } = await open(test, inBrowser);
    await ask(page, 'first');
    await composerOf(page).fill('For the first');
    await page.locator('input[type=file]').setInputFiles(note);
    await button(page, 'New chat').click();
    await hasDraft(page, '');
    expect(await page.getByText('note.txt').count()).to.equal(0);
    await composerOf(page).fill('For the new one');
    await choose(page, 'first');
    await hasDraft(page, 'For the first');
    await until(async () => (await filesKept(page)) === 1);

    await page.reload();
    await hasDraft(page, 'For the first');
    await shows(page, 'note.txt');
    await composerOf(page).press('Enter');
    await until(() => JSON.stringify(site.requests).includes(note.buffer.toString('base64')));
    await until(async () => (await filesKept(page)) === 0);
    await composerOf(page).fill('Secret');
    await page.locator('input[type=file]').setInputFiles(note);
    await until(async () => (await filesKept(page)) === 1);

    await remove(page, 'first');
    await hasDraft(page, 'For the new one');
    await until(async () => (await filesKept(page)) === 0);
    expect(await page.evaluate(() => JSON.stringify(localStorage))).to.not.include('Secret');
  });

  it("lists a daemon's chats, and returns to the same one", async (test) => {
    const markup = {
      toString: () =>
        `<agent-chat history src="${daemon.address.replace('http', 'ws')}"></agent-chat>`,
    };
    const site = await startSite(markup);
    const daemon = await startDaemon(['--allow-origin', site.url]);
    test.after(() => (site.close(), daemon.stop()));
    const { page, context } = await openWorkbench(browser, site.url);
    test.after(() => context.close());
    await type(page, 'Count the files');
    await sees(page, /The project has \d+ files/);
    await button(page, 'New chat').click();
    await sees(page, 'Take the tour');
    expect(await page.locator('session-list li').count()).to.equal(1);
    await choose(page, 'Count the files');
    await composerOf(page).fill('A draft');
    await page.reload();
    await sees(page, /The project has \d+ files/);
    await hasDraft(page, 'A draft');
  });
});
