import { chromeLauncher } from '@web/test-runner-chrome';
import { browserArgs, ensureBrowser } from './browser.mjs';
import { WebKitLauncher } from './webkit-launcher.mjs';

/** @type {import('puppeteer-core').LaunchOptions} */
export const firefoxOptions = {
  browser: 'firefox',
  executablePath: process.env.FIREFOX_PATH ?? '/usr/bin/firefox-esr',
  headless: true,
  args: [],
};

/** @param {import('puppeteer-core').LaunchOptions} launchOptions */
const puppeteer = (launchOptions) =>
  chromeLauncher({
    launchOptions,
    async createPage({ context }) {
      const page = await context.newPage();
      // The runner has a limit of its own, and Puppeteer's is too short for a busy machine.
      page.setDefaultNavigationTimeout(0);
      return page;
    },
  });

/** @param {string} [name] The browser that the tests run in. */
export async function launcherFor(name = 'chromium') {
  if (name === 'chromium') {
    return puppeteer({ executablePath: await ensureBrowser(), args: browserArgs });
  }
  if (name === 'firefox') {
    return Object.assign(puppeteer(firefoxOptions), { name: 'Firefox' });
  }
  if (name === 'webkit') return new WebKitLauncher();
  throw new Error(`TEST_BROWSER is chromium, firefox or webkit, not "${name}".`);
}
