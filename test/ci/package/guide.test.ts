// Follows docs/getting-started.md: runs each command, and saves each block under its title.
import { expect } from 'chai';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { after, before, describe, it } from 'node:test';
import { launchBrowser } from '../../support/browser.js';
import { pack, run, startServer } from '../../support/consumer.js';
import { serveOnLoopback, temporaryFolder } from '../../support/loopback.js';
import { snippetsIn } from '../../support/snippets.js';
import { until } from '../../support/until.js';

describe('the getting-started guide, from an empty folder', () => {
  const folder = temporaryFolder();
  const blocks = snippetsIn('docs/getting-started.md');
  const requests = [];
  let browser, page, model, server, hasModelStopped;

  function save(title: string) {
    const block = blocks.shift()!;
    expect(block.title).to.equal(title);
    writeFileSync(path.join(folder, title), block.code);
  }

  async function send(prompt: string) {
    await page.locator('textarea').fill(prompt);
    await page.keyboard.press('Enter');
  }

  const said = (words: string) => page.locator('stream-message', { hasText: words }).waitFor();

  before(async () => {
    await pack(folder);
    browser = await launchBrowser();
    page = await browser.newPage();
    page.setDefaultTimeout(90_000);
    model = await serveOnLoopback(async (request, response) => {
      requests.push(await json(request));
      response.on('close', () => (hasModelStopped = true));
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      response.write(
        `data: ${JSON.stringify({ choices: [{ delta: { content: 'Rain is ' } }] })}\n\n`,
      );
    });
  });

  after(async () => {
    server?.stop();
    model?.close();
    await browser?.close();
  });

  it('gives a chat on its own backend, which a reload keeps', async () => {
    await run(folder, 'bash', '-ec', blocks.shift()!.code);
    for (const file of ['agent.js', 'vite.config.js', 'index.html', 'main.js']) save(file);
    server = await startServer(folder, blocks.shift()!.code, { BASE_URL: model.url });
    await page.goto(server.url);
    await send('Oslo');
    await page.locator('tool-row', { hasText: 'Oslo' }).waitFor();
    await said('It is mild in Oslo, so leave your coat at home.');
    await page.reload();
    await said('It is mild in Oslo, so leave your coat at home.');
    await page.locator('session-list').getByText('Oslo').waitFor();
  });

  it('draws the card in the chat that is there', async () => {
    save('main.js');
    await page.getByText('Oslo: 18 °C').waitFor();
  });

  it('asks a model with the whole chat, and Stop reaches it', async () => {
    const reloaded = page.waitForEvent('load');
    save('agent.js');
    await reloaded;
    await page.getByText('Oslo: 18 °C').waitFor();
    await send('And tomorrow?');
    await said('Rain is');
    await page.keyboard.press('Escape');
    await until(() => hasModelStopped);
    expect(requests[0].messages.map(({ role }) => role)).to.deep.equal([
      'user',
      'assistant',
      'user',
    ]);
    expect(blocks, 'blocks that were not followed').to.deep.equal([]);
  });
});
