import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { Browser, BrowserContext, Locator, Page } from 'playwright-core';
import { root } from '../../scripts/lib/project.mjs';
import { serveOnLoopback } from './loopback.js';

/** The built in-process page, from a server that knows nothing but files. */
export function serveInProcessPage() {
  const types = {
    '.html': 'text/html',
    '.js': 'text/javascript',
    '.css': 'text/css',
    '.svg': 'image/svg+xml',
  };
  return serveOnLoopback(async (request, response) => {
    const name = new URL(request.url!, 'http://page').pathname.replace(/\/$/, '/index.html');
    const file = await readFile(path.join(root, 'dist/in-process', name)).catch(() => undefined);
    response
      .writeHead(file ? 200 : 404, { 'content-type': types[path.extname(name)] ?? 'text/plain' })
      .end(file);
  });
}

/** Opens the workbench. `errors` gathers what the page throws and what its security policy blocks. */
export async function openWorkbench(
  parent: Browser | BrowserContext,
  address: string,
  options = {},
) {
  const context = 'newContext' in parent ? await parent.newContext(options) : parent;
  const page = await context.newPage();
  page.setDefaultTimeout(30_000);
  const errors: string[] = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on(
    'console',
    (message) => /Content Security|Trusted/.test(message.text()) && errors.push(message.text()),
  );
  await page.goto(address);
  await composerOf(page).waitFor();
  return { page, context, errors };
}

export const composerOf = (scope: Page | Locator) =>
  scope.locator('prompt-composer textarea').first();

export async function type(scope: Page | Locator, text: string) {
  await composerOf(scope).fill(text);
  // The space keeps Enter from picking a completion.
  if (/^\/\w+$/.test(text)) await composerOf(scope).press('Space');
  await composerOf(scope).press('Enter');
}

export const button = (scope: Page | Locator, name: string) =>
  scope.getByRole('button', { name, exact: true });

export const sees = (scope: Page | Locator, text: string | RegExp) =>
  scope.getByText(text).filter({ visible: true }).first().waitFor();

export const runEnds = (scope: Page | Locator) =>
  button(scope, 'Stop').waitFor({ state: 'hidden' });
