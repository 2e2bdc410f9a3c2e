// The built site as a reader uses it: its pages, its links, its code, and the stories that play.
import { expect } from 'chai';
import { after, afterEach, before, beforeEach, describe, it } from 'node:test';
import { manualPages } from '../../scripts/lib/manual.mjs';
import { publicElements } from '../../scripts/lib/public-elements.mjs';
import { entries, openSite, show } from '../support/site.js';
import { until } from '../support/until.js';

const pages = entries.filter(({ type }) => type === 'docs');

describe('the site', () => {
  let site, page;
  const button = (name: string | RegExp, scope = page) =>
    scope.getByRole('button', { name, exact: true }).first();
  const openStory = (id: string) =>
    page.goto(`${site.url}iframe.html?id=${id}&globals=a11y.manual:!true`);

  before(async () => void (site = await openSite()));
  beforeEach(async () => void (page = await site.newPage()));
  afterEach(async () => {
    await page.close();
    expect(site.errors.splice(0)).to.deep.equal([]);
  });
  after(() => site?.close());

  it('has a page for each element and for each file of the manual', () => {
    const tags = publicElements().map(({ tagName }) => `Elements/${tagName}`);
    const titles = pages.map(({ title }) => title);
    expect(titles).to.include.members(tags);
    expect(titles.filter((title) => !title.startsWith('Elements/'))).to.have.length(
      manualPages().length,
    );
  });

  it('fits each page in 360 px, and has no link that leads nowhere', async () => {
    await page.setViewportSize({ width: 360, height: 800 });
    await openStory('elements-stop-button--active');
    await button(/Stop/).waitFor();
    const places = new Set<string>();
    const links = new Set<string>();
    for (const entry of pages) {
      await show(page, entry);
      await page.locator('.prose h1').waitFor();
      const all = (selector: string, name: string) =>
        page
          .locator(selector)
          .evaluateAll((found, name) => found.map((each) => each.getAttribute(name)), name);
      const address = `./?path=/docs/${entry.id}`;
      places.add(address);
      for (const id of await all('.prose [id]', 'id')) places.add(`${address}#${id}`);
      for (const href of [...(await all('.prose a', 'href')), ...(await all('.prose img', 'src'))])
        links.add(href);
      expect(
        await page.evaluate('document.documentElement.scrollWidth'),
        entry.title,
      ).to.be.at.most(360);
    }
    expect(links).to.include('api/index.html');
    for (const link of [...links].filter((link) => !/^https?:/.test(link))) {
      const exists = link.startsWith('./?') ? places.has(link) : (await fetch(site.url + link)).ok;
      expect(exists, link).to.equal(true);
    }
  });

  it('opens at the index, follows a link to its heading, and shows the code of a live example', async () => {
    await page.goto(site.url);
    const docs = page.frameLocator('#storybook-preview-iframe');
    await docs.getByRole('link', { name: 'A tool card' }).click();
    await button('12C', docs).click();
    await docs.getByText('Seat 12C is yours.').first().waitFor();
    await button('Show React', docs).click();
    await docs.getByText("'liveturn/react'").waitFor();
    await docs.getByRole('link', { name: 'Cards that answer' }).click();
    await until(() =>
      docs
        .locator('#cards-that-answer')
        .evaluate((heading) => Math.abs(heading.getBoundingClientRect().top) < 100),
    );
  });

  it("shows a story's code beside it, and follows its controls", async () => {
    await page.goto(`${site.url}?path=/story/elements-code-block--highlighted`);
    await page.locator('#control-language').fill('python');
    for (const [tab, code] of [
      ['HTML', '<code-block language="python">'],
      ['React', '<CodeBlock code={code} language="python" />'],
    ]) {
      await page.getByRole('tab', { name: tab }).click();
      await page.locator('pre', { hasText: code }).waitFor();
    }
  });

  it('has an API reference by import path', async () => {
    await page.goto(`${site.url}api/index.html`);
    await page.locator('.col-content').getByRole('link', { name: 'liveturn/history' }).click();
    await page
      .locator('.col-content')
      .getByRole('link', { name: 'httpArchive', exact: true })
      .click();
    await page.getByText('keeps each chat with').waitFor();
  });

  it('streams one copy of a text while the theme is switched', async () => {
    await openStory('elements-stream-message--finished');
    const textOf = () => page.locator('stream-message').evaluate(({ text }) => text);
    const whole = await textOf();
    await openStory('elements-stream-message--streaming');
    await until(textOf);
    await page.evaluate(
      `__STORYBOOK_ADDONS_CHANNEL__.emit('updateGlobals', { globals: { theme: 'dark' } })`,
    );
    await page.locator('stream-message:not([streaming])').waitFor();
    expect(await textOf()).to.equal(whole);
  });

  it('holds the clock of a replayed turn while it is paused, and lets it be allowed and stopped', async () => {
    await page.clock.install();
    await openStory('chats-whole-turns--fixing-a-test');
    await button('Play').click();
    await page.clock.runFor(2500);
    await button('Pause').click();
    await page.clock.runFor(1000);
    const status = () => page.locator('turn-status div').first().innerText();
    const paused = await status();
    expect(paused).to.match(/\ds/);
    await page.clock.runFor(5000);
    expect(await status()).to.equal(paused);

    await button('Play').click();
    await page.clock.runFor(20_000);
    await button(/^Allow/).click();
    await page.clock.runFor(10_000);
    await page.getByText('All three tests pass.').first().waitFor();

    await button('Play').click();
    await page.clock.runFor(2500);
    await button('Pause').click();
    await button(/^Stop/).click();
    await page.getByText('[interrupted]').first().waitFor();
    expect(await page.locator('.refusal').count()).to.equal(0);
  });

  it('lets a story that stands still be allowed or stopped', async () => {
    await openStory('elements-agent-chat--awaiting-approval');
    await button(/^Allow/).click();
    await page.getByText('A real agent would go on').first().waitFor();
    await openStory('elements-agent-chat--thinking');
    await button(/^Stop/).click();
    await page.getByText('[interrupted]').first().waitFor();
  });

  it('plays a pasted stream in most of a short page', async () => {
    await page.setViewportSize({ width: 900, height: 400 });
    await openStory('chats-whole-turns--paste-a-stream');
    await button('Paste a stream…').click();
    await page.getByLabel('A captured response').fill('data: {"token":"Pasted words."}\n\n');
    await button('Watch').click();
    await page.locator('stream-message', { hasText: 'Pasted words.' }).waitFor();
    expect((await page.locator('agent-chat').boundingBox()).height).to.be.above(340);
  });
});
