import { expect } from 'chai';
import { build } from 'esbuild';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { after, before, describe, it } from 'node:test';
import { launchBrowser } from '../../../../test/support/browser.js';

const styles = readFileSync('packages/elements/src/theme/preload.css', 'utf8');
const folder = 'packages/elements/src/components';
const tags = readdirSync(folder).filter((name) => existsSync(`${folder}/${name}/define.ts`));
const children = '<h2 slot="header-start">Bare</h2>';

describe('preload.css', () => {
  let browser, script: string;

  before(async () => {
    const contents = tags.map((tag) => `import '#elements/define/${tag}';`).join('');
    const stdin = { contents, resolveDir: '.' };
    const built = build({ stdin, bundle: true, write: false, tsconfig: 'tsconfig.tests.json' });
    browser = await launchBrowser();
    script = (await built).outputFiles[0]!.text;
  });
  after(() => browser?.close());

  /** What a page shows before its script has run, and how far it moves when that has. */
  async function load(body: string, css = styles, hasTouch = false) {
    const page = await browser.newPage({ hasTouch, viewport: { width: 1000, height: 2400 } });
    await page.setContent(`<!doctype html><style>${css}</style><body>${body}`);
    const paint = () =>
      page.evaluate(
        'new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))',
      );
    const boxes = () =>
      page.$$eval('section', (sections) =>
        sections.map(
          ({ title, offsetWidth, offsetHeight, offsetTop }) =>
            `${title} ${offsetWidth}×${offsetHeight} at ${offsetTop}`,
        ),
      );
    await paint();
    const [text, held] = [await page.innerText('body'), await boxes()];
    await page.addScriptTag({ content: script });
    await page.locator('dialog[open]').waitFor();
    await paint();
    const shift = await page.evaluate(() => {
      const observer = new PerformanceObserver(() => {});
      observer.observe({ type: 'layout-shift', buffered: true });
      return observer.takeRecords().reduce((sum, { value }) => sum + value, 0);
    });
    const real = await boxes();
    await page.close();
    return { text, held, real, shift };
  }

  const section = (tag: string, style = '', attributes = '') =>
    `<section title="${tag} ${style}${attributes}" style="${style}"><${tag} ${attributes}>${tag === 'agent-session' ? '' : children}</${tag}></section><p>Below</p>`;
  const layouts = [
    'height: 200px',
    'display: flex; height: 200px',
    'display: grid',
    'width: fit-content',
  ];
  const body = [
    `<agent-dock mode="sidebar" open><agent-chat>${children}</agent-chat></agent-dock>`,
    ...tags.map((tag) => section(tag)),
    ...layouts.flatMap((style) => [section('agent-chat', style), section('session-list', style)]),
    section('agent-chat', '', 'hidden'),
  ].join('');

  it("holds every element's box, and hides its children, until it is defined", async () => {
    for (const hasTouch of [false, true]) {
      const { text, held, real, shift } = await load(body, styles, hasTouch);
      expect(
        real.filter((box, index) => box !== held[index]),
        `touch: ${hasTouch}`,
      ).to.deep.equal([]);
      expect(text).to.include('Below').and.not.include('Bare');
      expect(shift).to.be.below(0.0001);
    }
  });

  it('is what keeps that page still', async () => {
    const { text, shift } = await load(body, '');
    expect(text).to.include('Bare');
    expect(shift).to.be.above(0.05);
  });
});
