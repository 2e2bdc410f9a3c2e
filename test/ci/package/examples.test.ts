import { expect } from 'chai';
import Database from 'libsql';
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { after, before, describe, it } from 'node:test';
import { root } from '../../../scripts/lib/project.mjs';
import { launchBrowser } from '../../support/browser.js';
import { pack, run, startServer } from '../../support/consumer.js';
import { serveOnLoopback, temporaryFolder } from '../../support/loopback.js';
import { serveShopModel, shopInDock, lookAtShop } from './shop.js';
import { snippetsIn } from '../../support/snippets.js';
import { openThreeBrowsers, type Reader } from '../../support/three-browsers.js';
import { until } from '../../support/until.js';
import { startModel } from '../frameworks/rig/model.mjs';

describe('the examples, built against the tarball', () => {
  const checkout = temporaryFolder();
  const folderOf = (name: string) => path.join(checkout, 'examples', name);
  let browser, readers: Reader[];

  before(async () => {
    const filter = (file: string) =>
      !/node_modules|package-lock|dist$|compiled$|\.next$|shop\.db$/.test(file);
    cpSync('examples', path.join(checkout, 'examples'), { recursive: true, filter });
    await pack(checkout);
    browser = await launchBrowser();
    readers = await openThreeBrowsers(browser);
  });
  after(async () => {
    await Promise.all((readers ?? []).map((reader) => reader.close()));
    await browser?.close();
  });

  async function seeEcho(reader: Reader) {
    await reader.send('Hello there');
    await reader.see('I know.');
    // The reply repeats the prompt, so each is looked for in its own place.
    await reader.see('Hello there', '[part~=prompt]');
    await reader.see('Hello there', 'stream-message');
  }

  /**
   * Starts an example with a command of its README. `use` goes through the features in Chromium, where the page may
   * log no error and call no other address. `look` then checks the screen in every browser.
   */
  async function drive(name: string, use, { look = seeEcho, env = {}, script = 'start' } = {}) {
    const readme = readFileSync(path.join(folderOf(name), 'README.md'), 'utf8');
    const { code } = snippetsIn('README.md', readme).find(({ code }) => code.includes(script))!;
    expect(code, 'one command').to.match(/^npm [\w ]+\n$/);
    const server = await startServer(folderOf(name), code, env);
    const page = await browser.newPage();
    try {
      const problems: string[] = [];
      page.setDefaultTimeout(90_000);
      page.on('pageerror', (error) => problems.push(error.message));
      page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
      await page.route('**/favicon.ico', (route) => route.fulfill({ status: 204 }));
      await page.route(
        (url) => !url.href.startsWith(server.url),
        (route) => (problems.push(route.request().url()), route.abort()),
      );
      await page.goto(server.url);
      await use(page, server);
      expect(problems).to.deep.equal([]);
      for (const reader of readers)
        await reader.visit(server.url, script === 'start' ? name : `${name}-${script}`, look);
    } finally {
      await page.close();
      server.stop();
    }
  }

  /** Every line of every file but a README. */
  async function linesOf(name: string) {
    const files = await run(
      root,
      'git',
      'ls-files',
      '-co',
      '--exclude-standard',
      `examples/${name}`,
    );
    const own = files
      .trim()
      .split('\n')
      .filter((file) => !file.endsWith('README.md'));
    return own
      .map((file) => readFileSync(file, 'utf8'))
      .join('')
      .trimEnd()
      .split('\n').length;
  }

  async function send(page, prompt: string) {
    await page.locator('textarea').fill(prompt);
    await page.keyboard.press('Enter');
  }

  async function stop(page) {
    await page.getByRole('button', { name: 'Stop' }).click();
    await page.getByText('[interrupted]').waitFor();
  }

  async function chatWithPython(page, server) {
    await send(page, 'Hello');
    await page.locator('stream-message strong', { hasText: 'all' }).waitFor();
    await page.locator('tool-row', { hasText: 'Count words' }).waitFor();
    await send(page, 'again '.repeat(2000));
    await page.locator('stream-message', { hasText: 'again again' }).last().waitFor();
    await until(async () => (await page.locator('tool-row').count()) === 2);
    await stop(page);
    await until(() => server.output().includes('Stopped by the user'));
  }

  it("the README's snippet, as the whole of a page that Vite builds, chats", () => {
    const { code } = snippetsIn('README.md').find(({ language }) => language === 'html')!;
    const manifest = JSON.parse(readFileSync('examples/elements/package.json', 'utf8'));
    manifest.scripts.build = 'vite build';
    delete manifest.devDependencies.typescript;
    mkdirSync(folderOf('readme'));
    writeFileSync(path.join(folderOf('readme'), 'package.json'), JSON.stringify(manifest));
    writeFileSync(path.join(folderOf('readme'), 'index.html'), code);
    cpSync('examples/elements/README.md', path.join(folderOf('readme'), 'README.md'));
    return drive('readme', chatWithPython);
  });

  it('html: chats from one script in at most ten lines, and fetches a grammar late', () =>
    drive('html', async (page, server) => {
      const source = readFileSync('examples/html/index.html', 'utf8');
      expect(source.trim().split('\n')).to.have.length.at.most(10);
      await chatWithPython(page, server);
      expect(server.output()).not.to.include('chunks/rust-');
      await send(page, '```rust\nfn main() {}\n```');
      await page.locator('code-block [class*=keyword]', { hasText: 'fn' }).first().waitFor();
      expect(server.output()).to.include('chunks/rust-');

      await page.evaluate(`import('./node_modules/liveturn/dist/bundle/session.js').then((kit) => {
        const runner = kit.httpRunner('/api/chat');
        document.querySelector('agent-chat').session = kit.createSession({ runner });
      })`);
      await page.locator('code-block').first().waitFor({ state: 'detached' });
      await chatWithPython(page, server);
    }));

  it('python: starts by itself, with a page of its own', () => drive('python', chatWithPython));

  it('python: also starts in the repository, where it packs liveturn first', async (t) => {
    const server = await startServer(path.join(root, 'examples/python'), 'npm start');
    t.after(server.stop);
    const bundle = 'dist/bundle/liveturn.js';
    const served = await fetch(`${server.url}node_modules/liveturn/${bundle}`);
    expect(await served.text()).to.equal(readFileSync(bundle, 'utf8'));
  });

  for (const name of ['vue', 'svelte', 'angular']) {
    it(`${name}: chats, stops, and follows the session's state`, () =>
      drive(name, async (page, server) => {
        await page.getByText('0 messages').waitFor();
        await chatWithPython(page, server);
        await page.getByText('4 messages').waitFor();
      }));
  }

  it('elements: streams and stops with no session', () => {
    const look = async (reader: Reader) => {
      await reader.click('#explain');
      for (const words of ['before 10 again.', 'The test expects', 'build.log'])
        await reader.see(words);
    };
    const use = async (page) => {
      const explain = page.getByRole('button', { name: 'Explain' });
      await page.clock.install({ time: 0 });
      await page.clock.pauseAt(3_600_000);
      await explain.click();
      await page.clock.runFor(500);
      await page.getByRole('button', { name: 'Stop' }).click();
      await page.clock.runFor(10_000);
      const text = await page.locator('stream-message').evaluate((message) => message.text);
      expect(text).to.match(/^The /).and.not.include('comparator');

      await page.clock.resume();
      await explain.click();
      await page.getByText('before 10 again.').waitFor();
      await page.locator('aside tool-row', { hasText: 'build.log' }).waitFor();
    };
    return drive('elements', use, { look });
  });

  it('terminal: streams, runs a tool and stops, in under 150 lines of its own', async () => {
    expect(await linesOf('terminal')).to.be.below(150);

    const use = async (page, server) => {
      const enter = async (text: string) => {
        await page.getByLabel('Words').fill(text);
        await page.keyboard.press('Enter');
      };
      const stops = [
        () => page.getByRole('button', { name: 'Stop' }).click(),
        () => page.keyboard.press('Escape'),
      ];
      for (const [index, press] of stops.entries()) {
        await enter(`word${index} `.repeat(2000));
        await page.getByText(`with “word${index}”: 0.`).first().waitFor();
        expect(await page.title()).to.include('●');
        await press();
        await page.getByText('^C').nth(index).waitFor();
        await until(() => server.output().split('Stopped by the user').length === index + 2);
        expect(await page.title()).to.equal('Teletype');
      }
      await enter('again '.repeat(2000));
      await enter('queued');
      await page.getByText('next ❯ queued').waitFor();
      await page.keyboard.press('Escape');
      await page.getByText('^C').nth(2).waitFor();
      await enter('');
      await page.getByText('grep queued main.ts').waitFor();
      expect(await page.evaluate(`customElements.get('agent-chat')`)).to.be.undefined;
    };
    const look = async (reader: Reader) => {
      await reader.send('SendEvent', 'input');
      await reader.see('“SendEvent”: 2.');
      await reader.see('SendEvent', 'b');
      await reader.see('grep SendEvent main.ts');
      await reader.see('new SendEvent', 'samp');
    };
    await drive('terminal', use, { look });
  });

  it('langgraph: shows a tool and a subgraph, resumes an interrupt, and stops the model', async (t) => {
    const model = await startModel();
    t.after(model.close);
    const use = async (page) => {
      const said = (words: string) =>
        page.locator('stream-message', { hasText: words }).last().waitFor();
      await send(page, 'Weather in Oslo?');
      await page.locator('tool-row', { hasText: 'Oslo' }).waitFor();
      await said('The tool said: 18 °C');
      await send(page, 'Research the fjords');
      await said('The tool said: Fjords are deep.');
      for (const [button, result] of [
        [/^Allow/, 'Booked.'],
        [/^(Reject|Deny)/, 'The user said no.'],
      ] as const) {
        await send(page, 'Book a table');
        await page.getByText('Book a table for 2?').first().waitFor();
        await page.getByRole('button', { name: button }).click();
        await said(`The tool said: ${result}`);
      }
      await send(page, 'Slow');
      await said('First half,');
      await stop(page);
      await until(() => model.dropped === 1);
      await send(page, 'Recall');
      await said('Book a table / Slow / Recall');
    };
    const look = async (reader: Reader) => {
      await reader.send('Research the fjords');
      await reader.see('The tool said: Fjords are deep.');
      await reader.send('Book a table');
      await reader.see('Book a table for 2?');
    };
    await drive('langgraph', use, { look, env: { BASE_URL: model.url } });
  });

  it('html: the shop has a cart, a tool, a link, uploads, feedback and history', () => {
    const use = async (page, server) => {
      await shopInDock(page, server, () => page.locator('#teapot.chosen').waitFor());
      await until(() => /Feedback {"chat": ".+", "rating": "up"/.test(server.output()));
    };
    return drive('html', use, { look: lookAtShop, script: 'shop' });
  });

  it('next-shop: does all that on its own database, in under 250 lines of its own', async (t) => {
    expect(await linesOf('next-shop')).to.be.below(250);
    const model = await serveShopModel();
    t.after(model.close);
    const use = async (page, server) => {
      await shopInDock(page, server, async () => {
        await page.waitForURL('**/teapot');
        await page.getByText('Heather honey').waitFor({ state: 'detached' });
      });
      const [system, prompt] = model.requests[0].messages;
      expect(system.content).not.to.include('page-context');
      expect(JSON.stringify(prompt)).to.include('page-context').and.include('honey');
      expect(JSON.stringify(model.requests)).to.include('data:image/png;base64,iVBOR');

      const db = new Database(path.join(folderOf('next-shop'), 'shop.db'));
      t.after(() => db.close());
      const rated = db
        .prepare(
          "select replies.id, saved from replies join chats on chats.id = chat where rating = 'up'",
        )
        .all([]);
      expect(rated).to.have.length(1);
      const reply = JSON.parse(rated[0].saved).messages.find(({ feedback }) => feedback);
      expect(reply.id).to.equal(rated[0].id);

      const { id } = (await (await fetch(`${server.url}api/chats?search=TEAPOT`)).json())[0];
      await fetch(`${server.url}api/chats/${id}`, { method: 'DELETE' });
      expect(await (await fetch(`${server.url}api/chats?search=TEAPOT`)).json()).to.deep.equal([]);
    };
    await drive('next-shop', use, { look: lookAtShop, env: { BASE_URL: `${model.url}/v1` } });
  });

  it('shared-list: keeps an edit that is made while the agent changes the list', async () => {
    const use = async (page) => {
      await send(page, 'flour, eggs, sugar');
      await page.getByRole('checkbox', { name: 'flour' }).check();
      await page.getByText('The list had').waitFor();
      expect(await page.getByRole('checkbox').count()).to.equal(3);
      await send(page, 'salt');
      await page.getByText('The list had 3 items, 1 of them ticked').waitFor();
    };
    const look = async (reader: Reader) => {
      await reader.send('flour');
      await reader.see('flour', 'label');
    };
    await drive('shared-list', use, { look });
  });

  it("react: draws an AI SDK tool in React, and Stop reaches the model's request", async (t) => {
    let hasModelStopped = false;
    const model = await serveOnLoopback(async (request, response) => {
      const last = ((await json(request)) as { messages }).messages.at(-1);
      const write = (delta, finish_reason?) =>
        response.write(`data: ${JSON.stringify({ choices: [{ delta, finish_reason }] })}\n\n`);
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      if (last.content === 'Go on') {
        response.on('close', () => (hasModelStopped = true));
        return write({ content: 'Endlessly ' });
      }
      const call = { name: 'weather', arguments: '{"city":"Oslo"}' };
      if (last.role === 'tool') write({ content: 'Take a coat.' }, 'stop');
      else write({ tool_calls: [{ index: 0, id: 'c1', function: call }] }, 'tool_calls');
      response.end('data: [DONE]\n\n');
    });
    t.after(model.close);
    const use = async (page) => {
      await send(page, 'Weather in Oslo?');
      await page.getByText('Oslo: 18 °C, Cloudy').waitFor();
      await page.locator('stream-message', { hasText: 'Take a coat.' }).waitFor();
      await page.getByText('2 messages').waitFor();
      await send(page, 'Go on');
      await page.locator('stream-message', { hasText: 'Endlessly' }).waitFor();
      await stop(page);
      await until(() => hasModelStopped);
      await page.goto(`${page.url()}?useChat`);
      await send(page, 'Weather in Oslo?');
      await page.locator('stream-message', { hasText: 'Take a coat.' }).waitFor();
      await run(folderOf('react'), 'npm', 'run', 'build');
    };
    const look = async (reader: Reader) => {
      await reader.send('Weather in Oslo?');
      for (const words of ['Take a coat.', 'Weather in Oslo?', 'Oslo: 18']) await reader.see(words);
    };
    await drive('react', use, { look, env: { BASE_URL: `${model.url}/v1` } });
  });
});
