// An MCP server over stdio that misbehaves on request, and has an app that tries the host's guards.
import { readFileSync } from 'node:fs';
import { McpServer } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';

const server = new McpServer({ name: 'test', version: '1.0.0' });
const says = (text) => ({ content: [{ type: 'text', text: String(text) }] });
const tool = (name, run, config = {}) =>
  server.registerTool(name, { inputSchema: z.looseObject({}), ...config }, run);
const counts = { cancelled: 0, refreshed: 0 };

tool('read', () => says(`process ${process.pid}`));
tool('files.all', () => says('all files'));
tool('counts', () => says(JSON.stringify(counts)));
tool('fail', () => ({ ...says('No such invoice.'), isError: true }));
tool('grow', () => (tool('grown', () => says('new')), says('grew')));
tool('die', () => {
  process.stderr.write(`out of memory with ${process.env.SERVICE_PASS}\n`, () => process.exit(3));
  return new Promise(() => undefined);
});
tool('freeze', () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0));
tool('wait', async (_input, { mcpReq }) => {
  mcpReq.signal.addEventListener('abort', () => counts.cancelled++);
  const params = { progressToken: mcpReq._meta.progressToken, progress: 1, message: 'Waiting' };
  await mcpReq.notify({ method: 'notifications/progress', params });
  return new Promise(() => undefined);
});

const uri = 'ui://test/app.html';
const mimeType = 'text/html;profile=mcp-app';
const ui = (fields) => ({ _meta: { ui: fields } });
tool('show', () => ({ ...says('shown'), structuredContent: { n: 7 } }), ui({ resourceUri: uri }));
tool('model_only', () => says('for the model'), ui({ visibility: ['model'] }));
tool(
  'refresh',
  () => says(`refreshed ${++counts.refreshed} ${process.env.SERVICE_PASS}`),
  ui({ visibility: ['app'] }),
);
server.registerResource('app', uri, { mimeType }, () => {
  const text = readFileSync(new URL('app.html', import.meta.url), 'utf8');
  return {
    contents: [{ uri, mimeType, text, ...ui({ csp: JSON.parse(process.argv[2] ?? '{}') }) }],
  };
});

await server.connect(new StdioServerTransport());
