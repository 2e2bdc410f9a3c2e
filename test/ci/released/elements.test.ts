import { expect } from 'chai';
import { buildSync } from 'esbuild';
import { cpSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { after, before, describe, it } from 'node:test';
import { root } from '../../../scripts/lib/project.mjs';
import { launchBrowser } from '../../support/browser.js';
import { temporaryFolder } from '../../support/loopback.js';
import { until } from '../../support/until.js';
import { button, sees, type } from '../../support/workbench-page.js';
import { fixture, fixturePath, serveFolder } from './support.js';

const { elements, tokens, values } = fixture('api.json');
const singleTags = Object.keys(values).flatMap((name) => name.split('liveturn/define/')[1] ?? []);
let browser, site;

/** Bundles a user's modules into a folder, as NAME.js. */
function bundle(outdir, modules) {
  const sources = temporaryFolder();
  const entryPoints = Object.entries(modules).map(([name, source]) => {
    writeFileSync(path.join(sources, `${name}.js`), source);
    return path.join(sources, `${name}.js`);
  });
  mkdirSync(path.join(sources, 'node_modules'));
  symlinkSync(root, path.join(sources, 'node_modules/liveturn'));
  buildSync({ entryPoints, outdir, bundle: true, splitting: true, format: 'esm' });
}

before(async () => {
  const folder = temporaryFolder();
  cpSync(path.join(root, 'dist/bundle'), path.join(folder, 'bundle'), { recursive: true });
  bundle(path.join(folder, 'imported'), {
    liveturn: `import 'liveturn/define'; export * from 'liveturn/elements';`,
    session: `export * from 'liveturn'; export * from 'liveturn/sources';`,
  });
  bundle(
    path.join(folder, 'single'),
    Object.fromEntries(singleTags.map((tag) => [tag, `import 'liveturn/define/${tag}';`])),
  );
  for (const way of ['bundle', 'imported']) {
    cpSync(fixturePath('page.html'), path.join(folder, way, 'index.html'));
  }
  // Runs in the same task as the module that it imports, so nothing can be registered late.
  for (const [name, module] of [
    ['bundle', 'bundle/liveturn'],
    ['imported', 'imported/liveturn'],
    ...singleTags.map((tag) => [tag, `single/${tag}`]),
  ]) {
    writeFileSync(
      path.join(folder, `${name}.js`),
      `import './${module}.js';
      export const missing = ${JSON.stringify(singleTags)}.filter((tag) => !customElements.get(tag));`,
    );
  }
  [browser, site] = await Promise.all([launchBrowser(), serveFolder(folder)]);
});
after(() => (site?.close(), browser?.close()));

async function open(test, address) {
  const page = await browser.newPage();
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  test.after(async () => (await page.close(), expect(errors).to.deep.equal([])));
  await page.goto(site.url + address);
  return page;
}

const missingAfter = (page, name) => page.evaluate(`import('/${name}.js').then((m) => m.missing)`);

const isStyled = (scope, part) =>
  until(
    () =>
      scope
        .locator(`[part~="${part}"]`)
        .first()
        .evaluate((node) => getComputedStyle(node).outlineColor === 'rgb(1, 2, 3)'),
    `the page's style on the part ${part}`,
  );

describe('the released elements', () => {
  it('are each registered by their own module', async (test) => {
    const page = await open(test, '/blank');
    for (const tag of singleTags) {
      await page.reload();
      expect(await missingAfter(page, tag)).not.to.include(tag);
    }
  });

  it('work in a page that imported only an element that draws them', async (test) => {
    const page = await open(test, '/blank');
    for (const [imported, drawn] of [
      ['agent-chat', 'tool-row'],
      ['agent-chat', 'code-block'],
      ['stream-message', 'diff-panel'],
    ]) {
      await page.reload();
      await missingAfter(page, imported);
      await page.evaluate((tag) => document.body.append(document.createElement(tag)), drawn);
      await page.waitForFunction((tag) => document.querySelector(tag).shadowRoot, drawn);
    }
  });

  for (const [way, title] of [
    ['imported', 'from liveturn/define'],
    ['bundle', 'from dist/bundle'],
  ]) {
    it(`are registered at once with all their members, ${title}`, async (test) => {
      const page = await open(test, '/blank');
      expect(await missingAfter(page, way)).to.deep.equal([]);
      const lost = await page.evaluate(
        (elements) =>
          Object.entries(elements).flatMap(
            ([tag, { properties, methods, statics, attributes }]) => {
              const [element, Class] = [document.createElement(tag), customElements.get(tag)];
              return [
                ...properties.filter((name) => !(name in element)),
                ...methods.filter((name) => typeof element[name] !== 'function'),
                ...statics.filter((name) => !(name in Class)),
                ...attributes.filter((name) => !Class.observedAttributes.includes(name)),
              ].map((name) => `${tag} ${name}`);
            },
          ),
        elements,
      );
      expect(lost).to.deep.equal([]);
    });

    it(`come with their exports and tokens, ${title}`, async (test) => {
      const page = await open(test, '/blank');
      const namesIn = (file) => page.evaluate(`import('/${way}/${file}').then(Object.keys)`);
      expect(await namesIn('liveturn.js')).to.include.members(
        Object.keys(values['liveturn/elements']),
      );
      expect(await namesIn('session.js')).to.include.members(
        Object.keys({ ...values.liveturn, ...values['liveturn/sources'] }),
      );
      const keyOf = (token) =>
        token.slice('--lt-'.length).replace(/-(.)/g, (_, c) => c.toUpperCase());
      const theme = JSON.stringify(
        Object.fromEntries(tokens.map((token) => [keyOf(token), 'initial'])),
      );
      await page.evaluate(`import('/${way}/liveturn.js').then((kit) => kit.applyTheme(${theme}))`);
      expect(await page.evaluate('[...document.documentElement.style]')).to.include.members(tokens);
    });

    it(`work in a page written against the release, ${title}`, async (test) => {
      const page = await open(test, `/${way}/`);
      const { drawn } = await until(() => page.evaluate('window.seen'));
      expect(drawn, 'the diff, once updateComplete has resolved').to.include('goodbye');
      await isStyled(page.locator('body > diff-panel'), 'file-header');
      await isStyled(page.locator('body > patch-review'), 'review-card');
      await isStyled(page.locator('body > code-block'), 'code-header');
      await isStyled(page.locator('body > code-block'), 'code');
      await page
        .locator('body > patch-review')
        .getByRole('button', { name: /^Apply/ })
        .first()
        .click();

      const chat = page.locator('agent-chat');
      await sees(chat, 'In the header');
      await type(chat, 'Hello');
      await isStyled(chat, 'approval');
      await chat
        .locator('approval-card')
        .getByRole('button', { name: /^Allow/ })
        .first()
        .click();
      await sees(chat, 'Forecast: sunny');
      await sees(chat, 'goodbye');
      const parts =
        'header dock transcript scroller message composer input thinking-summary code code-header file-header review-card';
      for (const part of parts.split(' ')) await isStyled(chat, part);
      const colour = await chat
        .getByText('All done')
        .first()
        .evaluate((node) => getComputedStyle(node).color);
      expect(colour, 'the colour from --lt-text').to.equal('rgb(4, 5, 6)');
      await button(chat, 'Stop').click();
      await until(() => page.evaluate('seen.outcome === "interrupted"'));
      expect(await page.evaluate('seen.events')).to.deep.equal([
        'lt-command patch.apply',
        'lt-send Hello',
        'lt-answer may-i',
        'lt-stop',
      ]);
    });
  }
});
