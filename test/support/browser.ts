import { chromium } from 'playwright-core';
import { browserArgs, ensureBrowser } from '../../scripts/lib/browser.mjs';

export async function launchBrowser(extraArgs: string[] = []) {
  return chromium.launch({
    executablePath: await ensureBrowser(),
    args: [...browserArgs, ...extraArgs],
  });
}
