// A site as an application would build it: the kit, bundled; an AI SDK route; chats in a database.
import { readFile } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import path from 'node:path';
import { Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import * as ai from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import { buildSync } from 'esbuild';
import { z } from 'zod';
import { root } from '../../../scripts/lib/project.mjs';
import { serveOnLoopback, temporaryFolder } from '../../support/loopback.js';

const scripts = temporaryFolder();
buildSync({
  absWorkingDir: root,
  entryPoints: {
    all: 'test/ci/history/page.ts',
    dock: 'packages/elements/src/components/agent-dock/define.ts',
  },
  bundle: true,
  splitting: true,
  format: 'esm',
  outdir: scripts,
  logLevel: 'error',
});

const usage = { inputTokens: { total: 3 }, outputTokens: { total: 4 } };

/** The route of the SDK's own guide. Its model holds a "slow" reply until `gate` opens. */
async function chatRoute(body, site) {
  const model = new MockLanguageModelV3({
    async doStream({ prompt }) {
      const last = prompt.at(-1);
      const asked = last.role === 'user' ? last.content.at(-1).text : '';
      const toolName = /refund|inPage/.exec(asked)?.[0];
      async function* chunks() {
        yield { type: 'text-start', id: '0' };
        yield {
          type: 'text-delta',
          id: '0',
          delta: asked ? `About ${asked}.` : 'The tool is done.',
        };
        if (/slow/i.test(asked)) {
          await site.gate;
          yield { type: 'text-delta', id: '0', delta: ' And the rest.' };
        }
        yield { type: 'text-end', id: '0' };
        if (toolName)
          yield { type: 'tool-call', toolCallId: 'call', toolName, input: '{"order":7}' };
        yield {
          type: 'finish',
          finishReason: { unified: toolName ? 'tool-calls' : 'stop' },
          usage,
        };
      }
      return { stream: Readable.toWeb(Readable.from(chunks())) };
    },
  });
  const inputSchema = z.object({ order: z.number() });
  const messages = await ai.validateUIMessages({ messages: body.messages });
  const tools = {
    refund: ai.tool({ inputSchema, needsApproval: true, execute: async () => ++site.refunds }),
    inPage: ai.tool({ inputSchema }),
  };
  return ai
    .streamText({
      model,
      tools,
      stopWhen: ai.stepCountIs(5),
      messages: await ai.convertToModelMessages(messages),
    })
    .toUIMessageStreamResponse({
      originalMessages: messages,
      generateMessageId: ai.generateId,
      consumeSseStream: ({ stream }) => void site.streams.set(body.id, stream),
    });
}

async function archiveRoute(request: IncomingMessage, url: URL, { chats, failing }) {
  const id = url.pathname.split('/')[3];
  if (failing.has(request.method)) return new Response(null, { status: 503 });
  if (request.method === 'PUT') return Response.json(!!chats.set(id, await json(request)));
  if (request.method === 'DELETE') return Response.json(chats.delete(id));
  if (id) return Response.json(chats.get(id) ?? null);
  const { search = '', offset, limit } = Object.fromEntries(url.searchParams);
  const entries = [...chats].map(([id, { title, updatedAt }]) => ({ id, title, updatedAt }));
  const found = entries.filter(({ title }) => title.includes(search));
  return Response.json(
    found.sort((a, b) => b.updatedAt - a.updatedAt).slice(+offset, +offset + +limit),
  );
}

/** Serves `markup`, with the script `all` or `dock`. */
export async function startSite(markup: string, script = 'all') {
  const site = {
    requests: [],
    refunds: 0,
    canResume: false,
    streams: new Map<string, ReadableStream<string>>(),
    chats: new Map(),
    /** The methods that the archive's routes refuse. */
    failing: new Set<string>(),
    openGate: () => undefined,
  };
  site.gate = new Promise((resolve) => (site.openGate = resolve));

  async function route(request: IncomingMessage) {
    const url = new URL(request.url!, 'http://site');
    const typed = (body, type) => new Response(body, { headers: { 'content-type': type } });
    if (url.pathname.endsWith('.js'))
      return typed(await readFile(path.join(scripts, url.pathname)), 'text/javascript');
    if (url.pathname.startsWith('/api/chats')) return archiveRoute(request, url, site);
    if (url.pathname === '/api/chat') {
      site.requests.push(await json(request));
      return chatRoute(site.requests.at(-1), site);
    }
    if (url.pathname.startsWith('/api/chat/')) {
      const stream = site.canResume && site.streams.get(url.pathname.split('/')[3]);
      if (!stream) return new Response(null, { status: site.canResume ? 204 : 404 });
      return new Response(stream.pipeThrough(new TextEncoderStream()), {
        headers: ai.UI_MESSAGE_STREAM_HEADERS,
      });
    }
    const head = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Shop</title>
      <meta name="viewport" content="width=device-width"><script type="module" src="/${script}.js"></script>
      <style>:root { color-scheme: light dark } body { margin: 0 } main { height: 100dvh }</style>`;
    return typed(`${head}<main>${markup}</main>`, 'text/html');
  }

  const server = await serveOnLoopback(async (request, response) => {
    const { status, headers, body } = await route(request);
    response.writeHead(status, Object.fromEntries(headers));
    if (body) Readable.fromWeb(body).pipe(response);
    else response.end();
  });
  return Object.assign(site, server);
}
