// Runs the recipes that have behaviour of their own, from their code blocks, against the built
// package. samples.test.ts compiles them all.
import { expect } from 'chai';
import { build } from 'esbuild';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { after, afterEach, before, describe, it } from 'node:test';
import { root } from '../../../scripts/lib/project.mjs';
import { launchBrowser } from '../../support/browser.js';
import { run } from '../../support/consumer.js';
import { serveOnLoopback, temporaryFolder } from '../../support/loopback.js';
import { snippetsIn } from '../../support/snippets.js';
import { until } from '../../support/until.js';

const blocksOf = (recipe: string) =>
  snippetsIn(`docs/recipes/${recipe}.md`).map(({ code }) => code);
const lines = (...events: object[]) =>
  new Response(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''));

describe('the recipes', () => {
  const folder = temporaryFolder();
  let browser, page, site;
  let files: Record<string, string>;
  let route: (request: Request) => Response | Promise<Response>;

  /** A server's block, with the reader's own functions in front of it. */
  function load(name: string, code: string, given = '') {
    const file = path.join(folder, `${name}.ts`);
    writeFileSync(file, given + code.replace(/^declare .*/gm, ''));
    return import(file);
  }

  async function open(script: string, markup = '<agent-chat src="/api/chat"></agent-chat>') {
    const stdin = {
      contents: `import 'liveturn/define';${script}`,
      loader: 'ts',
      resolveDir: root,
    } as const;
    const { outputFiles } = await build({ stdin, bundle: true, format: 'esm', write: false });
    files = {
      '/': `<!doctype html><meta charset="utf-8"><body style="height: 100vh; margin: 0">${markup}<script type="module" src="/main.js"></script>`,
      '/main.js': outputFiles[0].text,
    };
    page = await browser.newPage();
    await page.goto(site.url);
  }

  async function send(prompt: string) {
    await page.locator('textarea').fill(prompt);
    await page.keyboard.press('Enter');
  }

  const see = (words: string) => page.getByText(words).filter({ visible: true }).first().waitFor();

  before(async () => {
    mkdirSync(path.join(folder, 'node_modules'));
    writeFileSync(path.join(folder, 'package.json'), '{ "type": "module" }');
    symlinkSync(root, path.join(folder, 'node_modules/liveturn'));
    for (const name of ['libsql', 'rxjs'])
      symlinkSync(path.join(root, 'node_modules', name), path.join(folder, 'node_modules', name));
    browser = await launchBrowser();
    site = await serveOnLoopback(async (request, response) => {
      const { url, method, headers } = request;
      if (url === '/favicon.ico') return void response.end();
      if (files[url]) {
        response.setHeader('content-type', url === '/' ? 'text/html' : 'text/javascript');
        return void response.end(files[url]);
      }
      const body = method === 'GET' ? undefined : request;
      const answer = await route(
        new Request(site.url + url, { method, headers, body, duplex: 'half' }),
      );
      response
        .writeHead(answer.status, Object.fromEntries(answer.headers))
        .end(await answer.text());
    });
  });

  afterEach(() => page?.close());

  after(async () => {
    await browser?.close();
    site?.close();
  });

  it('authentication: renews a token, and shows a refusal as its sentence', async () => {
    const [client, server] = blocksOf('authentication');
    const userOf = `const userOf = async ({ headers }) => headers.get('authorization') === 'Bearer new' && { name: 'customer' };`;
    const { POST } = await load('authentication', server, userOf);
    route = (request) =>
      request.url.endsWith('/api/chat')
        ? POST(request)
        : Response.json(request.url.includes('?') ? [] : null);
    await open(
      `window.getToken = async ({ renew }) => (renew && !window.isSignedOut ? 'new' : 'old');${client}`,
      '<agent-chat></agent-chat>',
    );
    await send('Hi');
    await see('Hello, customer.');
    await page.evaluate('window.isSignedOut = true');
    await send('Again');
    await see('Please sign in again.');
  });

  it("database: keeps a chat across a reload, and from another owner's reach", async () => {
    const [client, server] = blocksOf('database');
    const { chats } = await load(
      'database',
      server.replace('chats.db', path.join(folder, 'chats.db')),
    );
    const ask = async (owner: string, rest = '', method = 'GET') =>
      (await chats(new Request(`${site.url}/api/chats${rest}`, { method }), owner))
        .json()
        .catch(() => {});
    route = (request) =>
      request.url.endsWith('/api/chat') ? lines({ text: 'On its way.' }) : chats(request, 'a');
    await open(client, '<agent-chat></agent-chat>');
    await send('My order');
    const { id } = await until(async () => (await ask('a', '?search=ORDER'))[0]);
    await until(async () => (await ask('a', `/${id}`)).messages[1]?.outcome === 'done');
    await page.reload();
    await see('On its way.');
    expect([await ask('b'), await ask('b', `/${id}`)]).to.deep.equal([[], null]);
    await ask('b', `/${id}`, 'DELETE');
    expect(await ask('a')).to.have.length(1);
    await page.close();
    await ask('a', `/${id}`, 'DELETE');
    expect(await ask('a', `/${id}`)).to.equal(null);
  });

  it('uploads: sends the address of a stored file, and shows a refusal', async () => {
    const [client, server] = blocksOf('uploads');
    const { POST } = await load('uploads', server, `const store = async () => '/stored/1';`);
    let body = '';
    route = async (request) =>
      request.url.endsWith('/api/files')
        ? POST(request)
        : ((body = await request.text()), lines({ text: 'Read.' }));
    await open(client);
    const attach = (size: number) =>
      page.locator('input[type=file]').setInputFiles({
        name: 'a.pdf',
        mimeType: 'application/pdf',
        buffer: Buffer.alloc(size, '%PDF'),
      });
    await attach(100);
    await see('a.pdf');
    await send('Look');
    await see('Read.');
    expect(body).to.include('/stored/1');
    await attach(10_000_001);
    await see('of up to 10 MB');
  });

  it('tool-card: draws a result and a failure', async () => {
    const call = (callId: string, end: object) => [
      { type: 'tool.start', callId, name: 'findOrder' },
      { type: 'tool.ready', callId, input: { id: callId } },
      { type: 'tool.end', callId, ...end },
    ];
    route = () =>
      lines(
        { type: 'run.started' },
        ...call('A', { output: { arrives: 'today' } }),
        ...call('B', { error: 'Too old.' }),
        { type: 'run.ended', outcome: 'done' },
      );
    await open(blocksOf('tool-card')[0]);
    await send('Orders');
    await see('Order A arrives today.');
    await see('Order B was not found. Too old.');
  });

  it('protocol: makes its request, and reads the lines that it shows', async () => {
    const [, stream, client] = blocksOf('protocol');
    let body;
    route = async (request) => ((body = await request.json()), new Response(stream));
    await open(client, '<agent-chat></agent-chat>');
    await send('Returns?');
    await see('You have 30 days.');
    await page.locator('tool-row', { hasText: 'returns' }).waitFor();
    expect(body.question).to.equal('Returns?');
  });

  it('layout: chats in its own grid', async () => {
    const [markup, script] = blocksOf('layout')[1].split(/<\/?script.*>/);
    route = () => lines({ text: 'In my own grid.' });
    await open(script, markup);
    await send('Hi');
    await see('In my own grid.');
  });

  it('voice: puts what was heard in the composer, and speaks a reply without its marks', async () => {
    const [markup, dictation, reading] = blocksOf('voice');
    // A browser under test has no microphone and no voice.
    const speech = `
      window.SpeechRecognition = class { start() { this.onresult({ results: [[{ transcript: 'Hello' }]] }); } };
      speechSynthesis.speak = ({ text }) => (document.title = text);`;
    route = () => lines({ text: 'See **the** [guide](/guide).' });
    await open(`${speech} {${dictation}} ${reading}`, markup);
    await page.getByRole('button', { name: 'Dictate' }).click();
    expect(await page.locator('textarea').inputValue()).to.equal('Hello ');
    await page.keyboard.press('Enter');
    await page.getByRole('button', { name: 'Read aloud' }).click();
    expect(await page.title()).to.equal('See the guide.');
  });

  it('from-deep-chat: speaks to a server that streams, answers whole or fails', async () => {
    const answers = [
      lines({ text: 'One ' }, { text: 'two.' }),
      Response.json({ text: 'Whole.' }),
      Response.json({ error: 'Out of credit.' }),
    ];
    let body;
    route = async (request) => ((body = await request.json()), answers.shift()!);
    await open(blocksOf('from-deep-chat')[0], '<agent-chat></agent-chat>');
    for (const words of ['One two.', 'Whole.', 'Out of credit.']) {
      await send('Next');
      await see(words);
    }
    expect(body.messages.slice(0, 2)).to.deep.equal([
      { role: 'user', text: 'Next' },
      { role: 'ai', text: 'One two.' },
    ]);
  });

  it('testing: its tests pass', async () => {
    writeFileSync(path.join(folder, 'chat.test.js'), blocksOf('testing')[0]);
    expect(await run(folder, 'node', '--test', 'chat.test.js')).to.include('pass 2');
  });
});
