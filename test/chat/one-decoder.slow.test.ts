import { expect } from 'chai';
import { build } from 'esbuild';
import { basename } from 'node:path';
import { after, before, describe, it } from 'node:test';
import { launchBrowser } from '../support/browser.js';
import { serveOnLoopback } from '../support/loopback.js';
import { runEnds, sees, type } from '../support/workbench-page.js';

const reply = 'A plain reply.';
const sse = (data: unknown, name = 'message') =>
  `event: ${name}\ndata: ${JSON.stringify(data)}\n\n`;
const bodies = {
  'ai-sdk': [{ type: 'start' }, { type: 'text-delta', id: '0', delta: reply }, { type: 'finish' }]
    .map((event) => sse(event))
    .join(''),
  'openai-chat': sse({ choices: [{ index: 0, delta: { content: reply }, finish_reason: 'stop' }] }),
  bedrock:
    sse({ contentBlockDelta: { contentBlockIndex: 0, delta: { text: reply } } }) +
    sse({ messageStop: { stopReason: 'end_turn' } }),
  langgraph: sse(
    [{ type: 'AIMessageChunk', id: 'm', content: reply }, { langgraph_node: 'agent' }],
    'messages',
  ),
};

describe('a chat that is given only an address', () => {
  const chunks = new Map<string, { code: Uint8Array; decoders: string[] }>();
  let browser;

  before(async () => {
    const { outputFiles, metafile } = await build({
      entryPoints: { main: 'packages/elements/src/components/agent-chat/define.ts' },
      outdir: 'bundle',
      write: false,
      bundle: true,
      splitting: true,
      metafile: true,
      format: 'esm',
      target: 'es2022',
    });
    for (const { path, contents } of outputFiles) {
      const inputs = Object.entries(metafile.outputs[`bundle/${basename(path)}`]!.inputs);
      const decoders = inputs.flatMap(([file, { bytesInOutput }]) =>
        bytesInOutput > 0 ? (/formats\/(.+)\/format\.ts$/.exec(file)?.[1] ?? []) : [],
      );
      chunks.set(`/${basename(path)}`, { code: contents, decoders });
    }
    browser = await launchBrowser();
  });
  after(() => browser?.close());

  for (const [format, body] of Object.entries(bodies)) {
    it(`fetches no decoder but that of ${format}, when that answers`, async (context) => {
      const fetched: string[] = [];
      const { url, close } = await serveOnLoopback(({ url }, response) => {
        const chunk = chunks.get(url!);
        fetched.push(...(chunk?.decoders ?? []));
        if (chunk) return response.setHeader('content-type', 'text/javascript').end(chunk.code);
        if (url === '/chat')
          return response.setHeader('content-type', 'text/event-stream').end(body);
        response.end(
          '<!doctype html><script type="module" src="main.js"></script><agent-chat src="/chat">',
        );
      });
      context.after(close);
      const page = await browser.newPage();
      await page.goto(url);
      await type(page, 'Hello');
      await sees(page.locator('stream-message'), reply);
      await runEnds(page);
      // The plain-text fallback comes with the tests that tell the rarer protocols apart.
      expect(fetched.filter((name) => name !== 'text')).to.deep.equal([format]);
    });
  }
});
