import { readFileSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { preview } from 'vite';
import { root } from '../../scripts/lib/project.mjs';
import { launchBrowser } from './browser.js';

const outDir = path.join(root, 'storybook-static');

/** The stories and docs pages of the site that `npm run build:storybook` made. */
export const entries = Object.values<Record<string, string>>(
  JSON.parse(readFileSync(path.join(outDir, 'index.json'), 'utf8')).entries,
);

/** Serves the site beneath a path, as a host of static pages may. Its pages note their errors in `errors`. */
export async function openSite() {
  const server = await preview({
    configFile: false,
    logLevel: 'error',
    appType: 'mpa',
    base: '/manual/',
    build: { outDir },
    preview: { host: '127.0.0.1', port: 0 },
  });
  const origin = `http://127.0.0.1:${(server.httpServer.address() as AddressInfo).port}`;
  const browser = await launchBrowser();
  const errors: string[] = [];

  async function newPage() {
    const page = await browser.newPage({ reducedMotion: 'reduce' });
    page.on('pageerror', (error) => errors.push(error.message));
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    // The test's compiler wraps each function in a call of `__name`, which a page does not have.
    await page.addInitScript('window.__name = (f) => f');
    await page.route(
      (url) => url.origin !== origin,
      (route) => {
        errors.push(`It requested ${route.request().url()}`);
        return route.abort();
      },
    );
    return page;
  }

  const close = () => Promise.all([browser.close(), server.close()]);
  return { url: `${origin}/manual/`, errors, newPage, close };
}

/** Shows an entry in a page that is at iframe.html, as the sidebar would. */
export async function show(page, { id, type }: Record<string, string>) {
  await page.evaluate(
    ([storyId, viewMode]) =>
      new Promise((done) => {
        const channel = window.__STORYBOOK_ADDONS_CHANNEL__;
        channel.once(viewMode === 'docs' ? 'docsRendered' : 'storyFinished', () => done(0));
        channel.once('storyUnchanged', () => done(0));
        channel.emit('setCurrentStory', { storyId, viewMode });
      }),
    [id, type],
  );
}
