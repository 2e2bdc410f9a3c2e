import { expect } from 'chai';
import { build } from 'esbuild';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { basename } from 'node:path';
import { before, describe, it } from 'node:test';
import { launchBrowser } from './support/browser.js';

const policy = [
  "default-src 'none'",
  "script-src 'self'",
  "require-trusted-types-for 'script'",
  'trusted-types lit-html',
].join('; ');

const text = `# &copy; $\\color{red}\\boxed{x}$ $\\cancel{y}$

$$\\begin{array}{c|c} a & b \\\\ \\hline c & d \\end{array}$$

![chart](/chart.png)

\`\`\`js
const a = 1;
\`\`\`

\`\`\`diff
-a
+b
\`\`\`

| a |
|---|
${'| b |\n'.repeat(50)}`;

describe('liveturn/define/stream-message, bundled', () => {
  const files = new Map<string, Uint8Array>();
  const eager = new Set(['define.js']);

  before(async () => {
    const { outputFiles, metafile } = await build({
      entryPoints: { define: 'packages/elements/src/components/stream-message/define.ts' },
      outdir: 'bundle',
      write: false,
      bundle: true,
      minify: true,
      splitting: true,
      metafile: true,
      format: 'esm',
      target: 'es2022',
      legalComments: 'none',
    });
    for (const { path, contents } of outputFiles) files.set(basename(path), contents);
    for (const name of eager) {
      for (const { kind, path } of metafile.outputs[`bundle/${name}`]!.imports) {
        if (kind === 'import-statement') eager.add(basename(path));
      }
    }
  });

  it('loads only what a text needs, under a strict policy, and again after a failure', async (context) => {
    const requested: string[] = [];
    const server = createServer(({ url }, response) => {
      const script = files.get(url!.slice(1));
      if (url !== '/' && url !== '/favicon.ico') requested.push(url!.slice(1));
      response.writeHead(200, {
        'content-type': script ? 'text/javascript' : 'text/html',
        'content-security-policy': policy,
      });
      response.end(script ?? '<!doctype html><script type="module" src="define.js"></script>');
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const browser = await launchBrowser();
    context.after(() => browser.close().finally(() => server.close()));
    const page = await browser.newPage();
    const problems: string[] = [];
    page.on('pageerror', ({ message }) => problems.push(message));
    page.on('console', (message) => problems.push(message.text()));
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    const draw = (text: string) =>
      page.evaluate((text) => {
        const message = Object.assign(document.createElement('stream-message'), { text });
        return document.body.appendChild(message).updateComplete;
      }, text);

    await draw('Plain **prose** for $5.');
    expect(requested).to.have.members([...eager]);

    await draw(text);
    for (const selector of ['h1:has-text("©")', 'mtable', '.keyword', 'diff-panel', 'table.long']) {
      expect(await page.locator(selector).count(), selector).to.be.above(0);
    }
    expect(requested).not.to.include('chart.png');
    expect(problems).to.eql([]);

    // A chunk that fails leaves the text on screen, says so, and is fetched again.
    await page.reload();
    await page.route('**/*.js', (route) => route.abort());
    await draw('```js\nconst a = 1;\n```\n\n```diff\n-old\n+new\n```');
    for (const shown of ['const a = 1;', '+new']) await page.getByText(shown).waitFor();
    expect(await page.getByRole('alert').count()).to.equal(2);
    expect(await page.getByRole('button', { name: 'Retry' }).count()).to.equal(2);
    await page.unroute('**/*.js');
    for (const selector of ['.keyword', 'ins']) await page.locator(selector).waitFor();
    expect(await page.locator('[role=alert], .stand-in').count()).to.equal(0);
  });
});
