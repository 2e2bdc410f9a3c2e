import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { after, afterEach, before, describe, it } from 'node:test';
import { expect } from 'chai';
import { preview } from 'vite';
import { root } from '../../scripts/lib/project.mjs';
import { launchBrowser } from '../support/browser.js';

const outDir = path.join(root, 'storybook-static');
const axeSource = readFileSync(
  createRequire(import.meta.url).resolve('axe-core/axe.min.js'),
  'utf8',
);
const { entries } = JSON.parse(readFileSync(path.join(outDir, 'index.json'), 'utf8'));

// A story is a piece of a page, so it need not have a heading of its own.
const axeOptions = {
  rules: { 'page-has-heading-one': { enabled: false }, 'target-size': { enabled: true } },
  resultTypes: ['violations'],
};
const findViolations = `axe.run(document, ${JSON.stringify(axeOptions)}).then(({ violations }) =>
  violations.flatMap(({ id, nodes }) => nodes.map((node) => id + ': ' + node.html + ' ' + node.failureSummary)))`;

const hasRendered = (id: string) =>
  `window.__STORYBOOK_PREVIEW__?.currentRender?.id === '${id}' && __STORYBOOK_PREVIEW__.currentRender.phase === 'finished'`;

describe('every story', () => {
  let server, browser, page, origin;
  let errors: string[] = [];

  before(async () => {
    const where = { host: '127.0.0.1', port: 0 };
    server = await preview({
      configFile: false,
      logLevel: 'error',
      build: { outDir },
      preview: where,
    });
    origin = `http://127.0.0.1:${(server.httpServer.address() as AddressInfo).port}`;
    browser = await launchBrowser();
    page = await browser.newPage({ reducedMotion: 'reduce' });
    page.on('pageerror', (error) => errors.push(error.message));
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    await page.route(
      (url) => url.origin !== origin,
      (route) => {
        errors.push(`It requested ${route.request().url()}`);
        return route.abort();
      },
    );
    // One page shows each story in turn, as the catalogue does. The add-on's axe would collide with ours.
    const last = Object.keys(entries).at(-1)!;
    await page.goto(`${origin}/iframe.html?id=${last}&globals=a11y.manual:!true`);
    await page.waitForFunction(hasRendered(last));
    await page.evaluate(axeSource);
  });

  afterEach(() => (errors = []));

  after(async () => {
    await browser?.close();
    await server?.close();
  });

  for (const { id, title, name } of Object.values<Record<string, string>>(entries)) {
    it(`${title}: ${name} opens with no error and no axe violation`, async () => {
      await page.evaluate(
        `__STORYBOOK_ADDONS_CHANNEL__.emit('setCurrentStory', { storyId: '${id}', viewMode: 'story' })`,
      );
      await page.waitForFunction(hasRendered(id));
      expect(await page.locator('#storybook-root main > *').count(), errors.join()).to.be.above(0);
      const looks = [
        { colorScheme: 'light', width: 1000 },
        { colorScheme: 'dark', width: 360 },
      ];
      for (const { colorScheme, width } of looks) {
        await page.emulateMedia({ colorScheme });
        await page.setViewportSize({ width, height: 800 });
        await page.evaluate(
          'new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))',
        );
        expect((await page.evaluate(findViolations)).join('\n'), colorScheme).to.equal('');
        const overflow = await page.evaluate('document.documentElement.scrollWidth - innerWidth');
        expect(overflow, `sideways scrolling at ${width} px`).to.be.at.most(0);
      }
      expect(errors).to.deep.equal([]);
    });
  }
});
