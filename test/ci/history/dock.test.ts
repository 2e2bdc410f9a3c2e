// `<agent-dock>` in a browser, from its own entry and from `liveturn/define`.
import { after, before, describe, it } from 'node:test';
import axe from 'axe-core';
import { expect } from 'chai';
import { launchBrowser } from '../../support/browser.js';
import { until } from '../../support/until.js';
import { button, composerOf, runEnds, sees, type } from '../../support/workbench-page.js';
import { startSite } from './site.js';

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

async function open(test, { mode = 'popup', script = 'dock', ...options } = {}) {
  const chat = '<agent-chat src="/api/chat" history></agent-chat>';
  const site = await startSite(
    `<h1>Shop</h1><input aria-label="Find"><agent-dock mode="${mode}">${chat}</agent-dock>`,
    script,
  );
  const page = await browser.newPage({ viewport: { width: 1200, height: 800 }, ...options });
  const errors: string[] = [];
  page.on('pageerror', ({ message }) => errors.push(message));
  test.after(async () => {
    await page.close();
    site.close();
    expect(errors).to.deep.equal([]);
  });
  await page.goto(site.url);
  await button(page, 'Open chat').waitFor();
  return { site, page, panel: page.getByRole('dialog', { name: 'Chat' }) };
}

const hasFocus = (locator) => until(() => locator.evaluate((element) => element.matches(':focus')));

async function expectAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate('axe.run()');
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).to.deep.equal([]);
}

describe('<agent-dock>', () => {
  for (const script of ['dock', 'all']) {
    it(`takes the focus and gives it back, and Escape stops before it closes: ${script}`, async (test) => {
      const { page, panel } = await open(test, { script });
      expect(await page.evaluate(() => !!customElements.get('agent-chat'))).to.equal(
        script === 'all',
      );
      await button(page, 'Open chat').press('Enter');
      await hasFocus(composerOf(page));
      for (const from of [composerOf(page), button(page, 'Close chat')]) {
        await type(page, 'slow');
        await button(page, 'Stop').waitFor();
        await from.press('Escape');
        await runEnds(page);
        expect(await panel.isVisible()).to.equal(true);
      }
      await button(page, 'Chats').click();
      await page.keyboard.press('Escape');
      await hasFocus(button(page, 'Chats'));
      await page.keyboard.press('Escape');
      await panel.waitFor({ state: 'hidden' });
      await hasFocus(button(page, 'Open chat'));
    });
  }

  it('marks a reply that ends while it is closed, even in a chat that was left', async (test) => {
    const { page, site } = await open(test);
    await button(page, 'Open chat').click();
    await type(page, 'slow');
    await sees(page, 'About slow.');
    await button(page, 'New chat').click();
    await button(page, 'Close chat').click();
    await button(page, 'Open chat').waitFor();
    site.openGate();
    await button(page, 'Open chat, new message').click();
    await page.evaluate(() => {
      document.querySelector('agent-dock').open = false;
    });
    await button(page, 'Open chat').waitFor();
    await page.evaluate(() => document.querySelector('agent-chat').session.send('refund'));
    await button(page, 'Open chat, new message').waitFor();
    await expectAccessible(page);
  });

  it('as a sidebar narrows the page, and is resized by pointer and by keys', async (test) => {
    const { page, panel } = await open(test, { mode: 'sidebar' });
    const isWide = (width) =>
      until(
        async () =>
          (await panel.boundingBox()).width === width &&
          (await page.locator('main').boundingBox()).width === 1200 - width,
      );
    await button(page, 'Open chat').click();
    await composerOf(page).waitFor();
    await page.mouse.move(780, 400);
    await page.mouse.down();
    await page.mouse.move(600, 300);
    await page.mouse.up();
    await isWide(600);
    await page.getByRole('separator').press('ArrowRight');
    await isWide(576);
    await page.getByRole('separator').press('End');
    await sees(page, 'No chats yet');
    await expectAccessible(page);
    await page.reload();
    await button(page, 'Open chat').click();
    await isWide(960);
    await button(page, 'Close chat').click();
    await until(async () => (await page.locator('main').boundingBox()).width === 1200);
  });

  it('fills what the keyboard leaves of a phone, and is modal there', async (test) => {
    const viewport = { width: 360, height: 640 };
    const { page, panel } = await open(test, { viewport, hasTouch: true, isMobile: true });
    await button(page, 'Open chat').tap();
    await composerOf(page).waitFor();
    expect(await panel.boundingBox()).to.deep.equal({ x: 0, y: 0, ...viewport });
    expect(await panel.evaluate((dialog) => dialog.matches(':modal'))).to.equal(true);
    // A keyboard shrinks the visual viewport and leaves the window as it is.
    await page.evaluate(() => {
      Object.defineProperty(visualViewport, 'height', { value: 340 });
      visualViewport.dispatchEvent(new Event('resize'));
    });
    const { y, height } = await button(page, 'Send').boundingBox();
    expect(y + height).to.be.within(280, 340);
    await page.setViewportSize({ width: 900, height: 700 });
    await until(() => panel.evaluate((dialog) => !dialog.matches(':modal')));
    await page.getByLabel('Find').tap();
    expect(await panel.isVisible()).to.equal(true);
  });
});
