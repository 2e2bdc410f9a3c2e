// One customer's visit, which both shops must serve, and a model for the one that needs a model.
import { expect } from 'chai';
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { serveOnLoopback } from '../../support/loopback.js';
import type { Reader } from '../../support/three-browsers.js';

/** Calls the page's tool when it is asked to add, and otherwise reads the cart out of the context. */
export async function serveShopModel() {
  const requests = [];
  const site = await serveOnLoopback(async (request, response) => {
    const { messages, tools } = requests[requests.push(await json(request)) - 1];
    const prompt = JSON.stringify(messages.findLast(({ role }) => role === 'user'));
    const wantsTool = messages.at(-1).role === 'user' && prompt.includes('Add a teapot');
    const call = { name: tools[0].function.name, arguments: '{"id":"teapot"}' };
    const cart = [...prompt.matchAll(/id\\+":\\+"(\w+)/g)].map(([, id]) => `[${id}](/${id})`);
    const choice = wantsTool
      ? {
          delta: { tool_calls: [{ index: 0, id: `c${requests.length}`, function: call }] },
          finish_reason: 'tool_calls',
        }
      : {
          delta: { content: `Your cart holds: ${cart.join(', ')}. Anything else?` },
          finish_reason: 'stop',
        };
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(`data: ${JSON.stringify({ choices: [choice] })}\n\ndata: [DONE]\n\n`);
  });
  return { ...site, requests };
}

async function takePictures(page, name: string) {
  const folder = process.env.SCREENSHOTS;
  if (!folder) return;
  mkdirSync(folder, { recursive: true });
  for (const [colorScheme, width] of [
    ['dark', 1280],
    ['light', 360],
    ['light', 1280],
  ]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 720 });
    await page.waitForTimeout(500);
    await page.screenshot({ path: path.join(folder, `${name}-${colorScheme}-${width}.png`) });
  }
}

/** It ends with the list of chats open. `seeTeapot` waits for the page's own router. */
export async function shopInDock(page, { url }, seeTeapot: () => Promise<void>) {
  const press = (name: string) =>
    page.getByRole('button', { name }).locator('visible=true').last().click();
  const link = (name: string) => page.locator('stream-message').getByRole('link', { name });
  async function send(text: string) {
    await page.locator('textarea').last().fill(text);
    await page.keyboard.press('Enter');
  }
  const shop = (await page.locator('script[src*=_next]').count()) > 0 ? 'next-shop' : 'html-shop';
  await page.locator('[part=launcher]').waitFor();
  const shifts = await page.evaluate(() => {
    const observer = new PerformanceObserver(() => {});
    observer.observe({ type: 'layout-shift', buffered: true });
    return observer.takeRecords().map(({ value }) => value);
  });
  expect(shifts).to.deep.equal([]);

  await page.locator('[part=launcher]').click();
  await page.locator('agent-chat[session-id]').waitFor();
  await press('Add for €9');
  await takePictures(page, `${shop}-empty`);
  await send('Add a teapot to my cart');
  await page.getByText('Cart: 2').waitFor();
  // The context of the follow-up holds what the tool has just added.
  await link('honey').waitFor();
  await page.getByText('Anything else?').first().waitFor();
  const rated = page.waitForResponse('**/api/feedback');
  await press('Good response');
  expect((await rated).ok()).to.equal(true);
  await takePictures(page, shop);
  await link('teapot').click();
  await seeTeapot();
  // A page that had been loaded again would have an empty cart.
  await page.getByText('Cart: 2').waitFor();

  // A new chat has the context too.
  await press('New chat');
  await link('honey').waitFor({ state: 'detached' });
  const buffer = await page.locator('article').first().screenshot();
  const uploaded = page.waitForResponse('**/api/files');
  await page
    .locator('input[type=file]')
    .setInputFiles({ name: '../a.png', mimeType: 'image/png', buffer });
  await uploaded;
  await send('What is this?');
  await link('teapot').waitFor();
  await page.getByRole('button', { name: 'Good response' }).waitFor();
  const address = await page
    .locator('chat-message img[src*="/api/files/"]')
    .evaluate((image) => image.src);
  const served = await fetch(address);
  expect(address).to.match(/\/api\/files\/[\da-f-]{36}$/);
  expect(served.headers.get('x-content-type-options')).to.equal('nosniff');
  expect(Buffer.from(await served.arrayBuffer()).equals(buffer)).to.equal(true);
  for (const type of ['text/html', 'image/svg+xml']) {
    const body = new Blob(['<svg/>'], { type });
    expect((await fetch(`${url}api/files`, { method: 'POST', body })).status).to.equal(400);
  }
  await takePictures(page, `${shop}-upload`);

  await page.goto(url);
  await page.locator('[part=launcher]').click();
  await link('teapot').waitFor();
  await page.getByRole('button', { name: 'Chats', exact: true }).click();
  await page.locator('session-list').getByText('Add a teapot to my cart').click();
  await page.getByRole('button', { name: 'Good response', pressed: true }).waitFor();
  await page.getByRole('button', { name: 'Chats', exact: true }).click();
  await takePictures(page, `${shop}-history`);
}

export async function lookAtShop(reader: Reader) {
  await reader.click('[part=launcher]');
  await reader.see('Hello!');
  await reader.send('Add a teapot to my cart');
  await reader.see('Anything else?', 'stream-message');
}
