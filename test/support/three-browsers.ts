// Chromium, Firefox and WebKit behind one small interface, which does only what a person can:
// click, type and read the screen. With SCREENSHOTS=FOLDER, each visit leaves a picture there.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import puppeteer from 'puppeteer-core';
import { isOnScreen } from '#elements/testing/on-screen.js';
import { firefoxOptions } from '../../scripts/lib/launchers.mjs';
import { WebKitLauncher } from '../../scripts/lib/webkit-launcher.mjs';
import { until } from './until.js';

/** Runs in the page: every match, in shadow roots too. */
function allMatching(selector: string, root: ParentNode = document): Element[] {
  return [...root.querySelectorAll('*')].flatMap((element) => [
    ...(element.matches(selector) ? [element] : []),
    ...(element.shadowRoot ? allMatching(selector, element.shadowRoot) : []),
  ]);
}

export class Reader {
  /** `page` is Playwright's, Puppeteer's or the WebKit launcher's. */
  constructor(
    readonly name: string,
    private page,
    readonly close: () => Promise<unknown>,
  ) {}

  async visit(url: string, title: string, use: (reader: Reader) => Promise<void>) {
    await this.page.goto(url);
    try {
      await use(this);
    } finally {
      const folder = process.env.SCREENSHOTS;
      if (folder) {
        mkdirSync(folder, { recursive: true });
        writeFileSync(path.join(folder, `${title}-${this.name}.png`), await this.page.screenshot());
      }
    }
  }

  /** Waits until these words are on screen, inside an element that matches `within`. */
  async see(words: string, within = 'body') {
    const test = `(element) => (${isOnScreen})(${JSON.stringify(words)}, element)`;
    await this.#waitFor(within, `.some(${test})`, `"${words}" on screen`);
  }

  async click(selector: string) {
    const centres = `.map((element) => element.getBoundingClientRect())
      .filter(({ width }) => width > 0)
      .map(({ x, y, width, height }) => [x + width / 2, y + height / 2].map(Math.round))[0]`;
    await this.page.mouse.click(...(await this.#waitFor(selector, centres, selector)));
  }

  async send(prompt: string, field = 'textarea') {
    await this.click(field);
    await this.page.keyboard.type(prompt);
    await this.page.keyboard.press('Enter');
  }

  #waitFor(selector: string, then: string, what: string) {
    // The test's compiler wraps each function in a call of `__name`, which a page does not have.
    const expression = `((__name) => (${allMatching})(${JSON.stringify(selector)})${then})((f) => f)`;
    return until(() => this.page.evaluate(expression), `${what} in ${this.name}`, 90_000);
  }
}

async function openFirefox() {
  const firefox = await puppeteer.launch({ ...firefoxOptions, timeout: 120_000 });
  const page = await firefox.newPage();
  page.setDefaultNavigationTimeout(90_000);
  return new Reader('firefox', page, () => firefox.close());
}

/** WebKitGTK has no headless mode, so it gets a display of its own. */
async function openWebKit() {
  const display = spawn('Xvfb', ['-displayfd', '1', '-screen', '0', '1280x900x24'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  process.on('exit', () => display.kill());
  const [number] = await once(display.stdout, 'data');
  const webkit = new WebKitLauncher({ ...process.env, DISPLAY: `:${String(number).trim()}` });
  await webkit.initialize();
  return new Reader('webkit', webkit.getPage(), () => webkit.stop().finally(() => display.kill()));
}

/** `chromium` is a browser from `launchBrowser`, and stays the caller's to close. */
export async function openThreeBrowsers(chromium) {
  const page = await chromium.newPage({ viewport: { width: 800, height: 600 } });
  page.setDefaultTimeout(90_000);
  const others = await Promise.all([openFirefox(), openWebKit()]);
  return [new Reader('chromium', page, () => page.close()), ...others];
}
