// The browsers that the element tests run in: TEST_BROWSER=firefox npm test -- packages/elements
import { chromeLauncher } from '@web/test-runner-chrome';
import { browserArgs, ensureBrowser } from './browser.mjs';
import { WebKitLauncher } from './webkit-launcher.mjs';

/** Neither Firefox's driver nor WebKit's can emulate a media feature. */
const needsMediaEmulation = 'under reduced motion';

/** @param {string[]} titles @returns {object} Mocha's settings to run all tests but these. */
const without = (...titles) => ({ grep: titles.join('|'), invert: true });

/** @param {string} [name] */
export async function engineNamed(name = 'chromium') {
  if (name === 'chromium') {
    const launchOptions = { executablePath: await ensureBrowser(), args: browserArgs };
    return { launcher: chromeLauncher({ launchOptions }), mocha: {} };
  }
  if (name === 'firefox') {
    const executablePath = process.env.FIREFOX_PATH ?? '/usr/bin/firefox-esr';
    const launcher = chromeLauncher({
      launchOptions: { browser: 'firefox', executablePath, headless: true, args: [] },
    });
    launcher.name = 'Firefox';
    return { launcher, mocha: without(needsMediaEmulation) };
  }
  if (name === 'webkit') {
    return { launcher: new WebKitLauncher(), mocha: without(needsMediaEmulation) };
  }
  throw new Error(`TEST_BROWSER is chromium, firefox or webkit, not "${name}".`);
}
