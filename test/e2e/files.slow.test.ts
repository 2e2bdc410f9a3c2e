// Files as a user meets them: in the workbench on both hosts, and in a chat on another site.
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { after, before, describe, it } from 'node:test';
import { crc32, deflateSync } from 'node:zlib';
import { expect } from 'chai';
import { buildSync } from 'esbuild';
import { attachDaemon } from '#daemon';
import { memoryStore } from '#hub';
import { root } from '../../scripts/lib/project.mjs';
import { launchBrowser } from '../support/browser.js';
import { startDaemon } from '../support/daemon-process.js';
import { flakyLink } from '../support/flaky-link.js';
import { serveOnLoopback, temporaryFolder } from '../support/loopback.js';
import { until } from '../support/until.js';
import {
  button,
  composerOf,
  openWorkbench,
  runEnds,
  sees,
  serveInProcessPage,
  type,
} from '../support/workbench-page.js';

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

/** A square of noise, which does not compress. */
function png(side: number) {
  const chunk = (name, data) => {
    const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(name), data, Buffer.alloc(4)]);
    bytes.writeUInt32BE(data.length);
    bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
    return bytes;
  };
  const header = Buffer.from([0, 0, side >> 8, side, 0, 0, side >> 8, side, 8, 2, 0, 0, 0]);
  const rows = Array.from({ length: side }, () => [Buffer.of(0), randomBytes(3 * side)]).flat();
  const chunks = [
    chunk('IHDR', header),
    chunk('IDAT', deflateSync(Buffer.concat(rows), { level: 0 })),
    chunk('IEND', Buffer.of()),
  ];
  const buffer = Buffer.concat([Buffer.from('89504e470d0a1a0a', 'hex'), ...chunks]);
  return { name: 'noise.png', mimeType: 'image/png', buffer };
}

async function attach(page, ...files) {
  await page.locator('prompt-composer input[type=file]').setInputFiles(files);
  await page.locator('prompt-composer [part=attachment] img').waitFor();
}

const showsImage = (page, side: number, selector = 'chat-message img') =>
  until(async () => {
    const image = page.locator(selector).filter({ visible: true });
    return (await image.evaluateAll((all) => all.map((one) => one.naturalWidth))).includes(side);
  });

const hosts = {
  daemon: () => startDaemon().then(({ address, stop }) => ({ address, stop })),
  'in-process host': () =>
    serveInProcessPage().then(({ url, close }) => ({ address: url, stop: close })),
};

async function downloaded(page, action) {
  const [download] = await Promise.all([page.waitForEvent('download'), action()]);
  return readFileSync(await download.path());
}

describe('files in the workbench', () => {
  for (const [name, start] of Object.entries(hosts)) {
    it(`come back after a reload on the ${name}: shown, saved and exported`, async (test) => {
      const { address, stop } = await start();
      const { page, context, errors } = await openWorkbench(browser, address);
      test.after(() => context.close().then(() => stop()));
      const [image, notes] = [png(200), Buffer.from('A line of notes.\n'.repeat(2000))];
      await attach(page, image, { name: 'notes.txt', mimeType: 'text/plain', buffer: notes });
      await type(page, 'Count the files');
      await sees(page, 'The project has');
      await runEnds(page);
      await page.reload();
      await showsImage(page, 200, 'lt-stored-file img');
      expect(
        (await downloaded(page, () => button(page, 'notes.txt').click())).equals(notes),
      ).to.equal(true);
      const exported = String(await downloaded(page, () => type(page, '/export json')));
      expect(exported.includes(image.buffer.toString('base64'))).to.equal(true);
      expect(errors).to.eql([]);
    });
  }

  it('can be attached and sent offline, and outlast a reload', async (test) => {
    const daemon = await startDaemon();
    const link = await flakyLink(Number(new URL(daemon.origin).port));
    const { page, context } = await openWorkbench(browser, `${link.url}/?token=${daemon.token}`);
    test.after(() => context.close().then(() => (link.close(), daemon.stop())));
    await type(page, 'Count the files');
    await sees(page, 'The project has');
    await runEnds(page);
    link.isDown = true;
    link.cut();
    const image = png(1225);
    await attach(page, image);
    await type(page, 'Sent offline');
    await until(() => page.evaluate(storedPrompts));
    await page.goto('about:blank');
    link.isDown = false;
    await page.goto(link.url);
    await showsImage(page, 1225);

    const client = daemon.connect();
    test.after(() => client.close());
    const [{ id }] = await client.list();
    const prompt = await until(async () => (await client.read(id)).messages[2]);
    expect(prompt.parts[0].url.endsWith(image.buffer.toString('base64'))).to.equal(true);
    await until(async () => (await page.evaluate(storedPrompts)) === 0);
  });
});

const storedPrompts = `new Promise((resolve) => {
  indexedDB.open('liveturn-unsent').onsuccess = ({ target: { result } }) => {
    const count = result.transaction('prompts').objectStore('prompts').count();
    count.onsuccess = () => (result.close(), resolve(count.result));
  };
})`;

describe('a chat on the address of a daemon', () => {
  const log = Array.from({ length: 3000 }, (_, line) => `Line ${line + 1} of the log`).join('\n');
  const shot = png(150).buffer.toString('base64');
  const runner = () => [
    { type: 'tool.start', callId: 'a', name: 'read' },
    { type: 'tool.end', callId: 'a', output: log },
    { type: 'tool.start', callId: 'b', name: 'chart' },
    { type: 'tool.end', callId: 'b', output: { points: Array(9000).fill(1) } },
    { type: 'file', url: `data:image/png;base64,${shot}`, mediaType: 'image/png' },
    { type: 'message.delta', kind: 'text', delta: 'Here it is.' },
  ];

  const scripts = temporaryFolder();
  before(() => {
    const entryPoints = { liveturn: path.join(root, 'packages/elements/src/define.ts') };
    buildSync({ entryPoints, outdir: scripts, bundle: true, splitting: true, format: 'esm' });
  });

  async function openChat(test, linkOptions?) {
    const server = await serveOnLoopback((_, response) => response.end());
    const link = await flakyLink(server.port, linkOptions);
    const site = await serveOnLoopback(({ url }, response) => {
      if (url.endsWith('.js')) {
        response.setHeader('content-type', 'text/javascript');
        return response.end(readFileSync(path.join(scripts, url)));
      }
      response.setHeader('content-type', 'text/html').end(`<!doctype html><body style="margin: 0">
        <agent-chat style="height: 100vh" src="ws${link.url.slice(4)}/?token=t"></agent-chat>
        <script type="module">
          import './liveturn.js';
          const chart = (container, { output }) => void (container.textContent = output?.points.length + ' points');
          document.querySelector('agent-chat').renderers = { tools: { chart } };
        </script>`);
    });
    const options = {
      token: 't',
      runner,
      store: memoryStore(),
      allowOrigins: [site.url],
      log() {},
    };
    const daemon = await attachDaemon(server.server, options);
    test.after(() =>
      daemon.close().finally(() => [server, link, site].forEach(({ close }) => close())),
    );
    const { page, context, errors } = await openWorkbench(browser, site.url);
    const fetched = [];
    page.on(
      'request',
      (request) =>
        request.method() === 'GET' &&
        /\/files\//.test(request.url()) &&
        fetched.push(request.url()),
    );
    test.after(async () => {
      await context.close();
      expect(errors).to.eql([]);
    });
    return { page, link, fetched };
  }

  it("shows a tool's image and card, and fetches a large result when its row is opened", async (test) => {
    const { page, link, fetched } = await openChat(test);
    await type(page, 'Go');
    await showsImage(page, 150);
    await sees(page, '9000 points');
    expect(fetched).to.have.length(2);
    link.isDown = true;
    link.cut();
    await page.getByRole('button', { name: /^Read/ }).click();
    await sees(page, 'Line 1 of the log');
    await sees(page, 'cannot be reached');
    link.isDown = false;
    await button(page, 'Show all').click();
    await sees(page, 'Line 3000 of the log');

    await page.reload();
    await sees(page, 'Here it is.');
    await sees(page, '9000 points');
    await composerOf(page).press('Control+f');
    await page.getByText('Line 3000 of the log').waitFor({ state: 'attached' });
  });

  it('shows how far an image has come, up and down, and keeps one that is sent offline', async (test) => {
    const { page, link } = await openChat(test, { bytesPerSecond: 500_000 });
    await type(page, 'Go');
    await sees(page, 'Here it is.');
    link.isDown = true;
    link.cut();
    await attach(page, png(600));
    await type(page, 'Look');
    await until(() => page.evaluate(storedPrompts));
    await page.reload();
    link.isDown = false;
    await page.getByRole('progressbar', { name: 'Uploading noise.png' }).waitFor();
    await until(async () => (await page.getByText('Here it is.').count()) === 2);
    await page.reload();
    await page.getByRole('progressbar', { name: 'noise.png' }).waitFor();
    await showsImage(page, 600, 'lt-stored-file img');
  });
});
