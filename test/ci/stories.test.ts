// Opens every story of the built site. Each must pass axe, and be reproduced by its own code, and
// each of its controls must work.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { after, afterEach, before, describe, it } from 'node:test';
import { expect } from 'chai';
import { build, transform } from 'esbuild';
import { root } from '../../scripts/lib/project.mjs';
import { entries, openSite, show } from '../support/site.js';
import { until } from '../support/until.js';

const stories = entries.filter(({ type }) => type === 'story');
const axeSource = readFileSync(
  createRequire(import.meta.url).resolve('axe-core/axe.min.js'),
  'utf8',
);

// A story is a piece of a page, so it need not have a heading of its own.
const axeOptions = {
  rules: { 'page-has-heading-one': { enabled: false }, 'target-size': { enabled: true } },
  resultTypes: ['violations'],
};
const findViolations = `axe.run(document, ${JSON.stringify(axeOptions)}).then(({ violations }) =>
  violations.flatMap(({ id, nodes }) => nodes.map((node) => id + ': ' + node.html + ' ' + node.failureSummary)))`;

/** Runs in the page: the words that are drawn, without the player's and those of a running clock. */
function wordsShown() {
  const wordsIn = (node) => {
    if (node instanceof Text) return /^\d+ ?(s|m)\b/.test(node.data) ? '' : node.data;
    if (!(node instanceof Element) || node.matches('paste-stream, .bar, [aria-live]')) return '';
    if (getComputedStyle(node).display === 'none') return '';
    const slotted = node instanceof HTMLSlotElement && node.assignedNodes({ flatten: true });
    return (
      [...(slotted || (node.shadowRoot ?? node).childNodes)].map(wordsIn).join('') +
      (node.matches('textarea') ? node.value : '')
    );
  };
  return wordsIn(document.querySelector('main')).replace(/\s/g, '');
}

/**
 * Runs in the page: gives each control of the story other values, as its panel would. It tells
 * whether each value reached an element, and whether anything was drawn differently.
 */
async function tryControls() {
  const preview = window.__STORYBOOK_PREVIEW__;
  const channel = window.__STORYBOOK_ADDONS_CHANNEL__;
  const { id: storyId, title, argTypes, initialArgs, parameters } = preview.currentRender.story;
  window.allStories ??= Object.values(await preview.extract());
  const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
  const elements = () => [...document.querySelectorAll('main *')];
  const inside = (parent) =>
    [...parent.querySelectorAll('*')]
      .map(
        ({ shadowRoot, value = '' }) =>
          value + (shadowRoot ? shadowRoot.innerHTML + inside(shadowRoot) : ''),
      )
      .join('');
  const drawing = () => inside(document) + elements().map((e) => e.getAttribute('style'));

  async function set(name, value) {
    const rendered = new Promise((done) => channel.once('storyFinished', done));
    channel.emit('updateStoryArgs', { storyId, updatedArgs: { [name]: value } });
    await rendered;
    await Promise.all(elements().map((element) => element.updateComplete));
    await new Promise(requestAnimationFrame);
  }

  function otherValues(name, { options }) {
    const value = initialArgs[name];
    if (options) return options.filter((option) => option !== value);
    if (typeof value === 'boolean') return [!value];
    if (typeof value === 'number') return [2, value * 2];
    if (typeof value === 'string') return ['', `${value} more`];
    const lessOne = Array.isArray(value)
      ? value.slice(1)
      : Object.fromEntries(Object.entries(value).slice(0, -1));
    const siblings = window.allStories.filter((story) => story.title === title);
    return [
      siblings.map(({ args }) => args[name]).find((other) => other && !same(other, value)) ??
        lessOne,
    ];
  }

  const results = [];
  for (const [name, argType] of Object.entries(parameters.controls?.disable ? {} : argTypes)) {
    if (!argType.control) continue;
    const result = { name, arrives: true, draws: false };
    for (const value of otherValues(name, argType)) {
      const before = drawing();
      await set(name, value);
      const draws = drawing() !== before;
      const holders = elements().filter((element) => name in element);
      result.arrives &&= holders.length
        ? holders.some((element) => same(element[name], value))
        : draws;
      result.draws ||= draws;
    }
    await set(name, initialArgs[name]);
    results.push(result);
  }
  return results;
}

/** A page with the built package in it, where `showCode` runs a story's code in place of the last. */
async function openCodePage(site) {
  const names = ['liveturn', 'rxjs', 'react', 'react/jsx-runtime', 'react-dom/client'].concat(
    ['elements', 'history', 'patch', 'react', 'sources', 'mermaid'].map(
      (name) => `liveturn/${name}`,
    ),
  );
  const contents = `
    ${names.map((name, index) => `import * as m${index} from '${name}';`).join('')}
    const modules = { ${names.map((name, index) => `'${name}': m${index}`)} };
    const main = document.querySelector('main');
    let app;
    window.showCode = (layout, markup, script) => {
      app?.unmount();
      main.className = layout;
      main.innerHTML = markup;
      // liveturn/react has registered every tag.
      const require = (name) => modules[name] ?? customElements.get(name.replace('liveturn/define/', '')).name;
      const module = { exports: {} };
      new Function('require', 'module', script)(require, module);
      app = markup ? undefined : modules['react-dom/client'].createRoot(main);
      app?.render(modules.react.createElement(module.exports.default));
    };`;
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: root },
    bundle: true,
    write: false,
    format: 'esm',
  });
  const page = await site.newPage();
  const styles = readFileSync('.storybook/preview.css', 'utf8');
  await page.route('**/code.js', (route) =>
    route.fulfill({ contentType: 'text/javascript', body: outputFiles[0].text }),
  );
  await page.route('**/code.html', (route) =>
    route.fulfill({
      contentType: 'text/html',
      body: `<!doctype html><meta charset="utf-8"><style>body { margin: 0 } ${styles}</style><main></main><script type="module" src="code.js"></script>`,
    }),
  );
  await page.setViewportSize({ width: 360, height: 800 });
  await page.goto(`${site.url}code.html`);
  return page;
}

describe('every story', () => {
  let site, page, codePage;
  /** For each control of each file of stories, whether it has changed what any of them draws. */
  const hasEffect = new Map<string, boolean>();

  before(async () => {
    site = await openSite();
    page = await site.newPage();
    codePage = await openCodePage(site);
    // One page shows each story in turn, as the catalogue does. The add-on's axe would collide with ours.
    await page.goto(`${site.url}iframe.html?id=${stories.at(-1)!.id}&globals=a11y.manual:!true`);
    await page.waitForFunction(`window.__STORYBOOK_PREVIEW__?.currentRender?.phase === 'finished'`);
    await page.evaluate(axeSource);
  });

  afterEach(() => void (site.errors.length = 0));
  after(() => site?.close());

  async function expectAccessible() {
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
  }

  async function expectCodeToReproduceIt() {
    const [{ html, react }] = await page.evaluate(
      `__STORYBOOK_ADDONS_CHANNEL__.last('liveturn/code')`,
    );
    const layout = await page.locator('main').first().getAttribute('class');
    const [markup, script] = html.split(/<script type="module">|<\/script>\n$/);
    for (const [kind, tags, source] of [
      ['HTML', markup, script],
      ['React', '', react],
    ]) {
      const { code } = await transform(source, { loader: 'jsx', jsx: 'automatic', format: 'cjs' });
      await codePage.evaluate((args) => window.showCode(...args), [layout, tags, code]);
      let words;
      const isSame = async () => {
        words = await Promise.all([codePage, page].map((each) => each.evaluate(wordsShown)));
        return words[0] === words[1];
      };
      await until(isSame).catch(() => expect(words[0], kind).to.equal(words[1]));
    }
  }

  for (const story of stories) {
    it(`${story.title}: ${story.name} passes axe, has code that reproduces it, and obeys its controls`, async () => {
      await show(page, story);
      const { errors } = site;
      expect(await page.locator('#storybook-root main > *').count(), errors.join()).to.be.above(0);
      await expectAccessible();
      await expectCodeToReproduceIt();
      await page.setViewportSize({ width: 1000, height: 800 });
      for (const { name, arrives, draws } of await page.evaluate(tryControls)) {
        expect(arrives, `the control ${name}`).to.equal(true);
        const control = `${story.title}: ${name}`;
        hasEffect.set(control, hasEffect.get(control) || draws);
      }
      expect(errors).to.deep.equal([]);
    });
  }

  it('has no control that changes nothing in all the stories of its element', () => {
    expect(hasEffect.size).to.be.above(50);
    expect([...hasEffect.keys()].filter((control) => !hasEffect.get(control))).to.deep.equal([]);
  });
});
