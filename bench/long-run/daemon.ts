// The daemon under test, in a process of its own: SQLite, the reference agent and patch review.
// It sends its parent its port, and answers each message with the CPU time that it has used.
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createAgent, openaiModel, readingTools, withReview } from '../../hosts/agent/src/index.js';
import { attachDaemon, openDiskWorkspace, openSqliteStore } from '../../hosts/daemon/src/index.js';
import { createEngine } from '../../packages/core/src/index.js';

const [baseUrl = '', data = '', files = '', page = '', contextTokens] = process.argv.slice(2);
const workspace = await openDiskWorkspace({ root: files, journalFolder: `${data}/journal` });
const runner = createAgent({
  // With a key, the agent also looks for it in all that it shows and sends.
  model: openaiModel({ baseUrl, model: 'm', apiKey: 'a-key-that-no-file-holds' }),
  tools: readingTools(workspace),
  contextTokens: Number(contextTokens),
  maxIterations: 10_000,
  budget: { toolCalls: Infinity, bytes: Infinity, modelBytes: Infinity },
});

const server = createServer(({ url = '' }, response) => {
  const isScript = url.endsWith('.js');
  response.setHeader('content-type', isScript ? 'text/javascript' : 'text/html');
  response.end(
    isScript
      ? readFileSync(page)
      : '<!doctype html><body style="height: 100vh; margin: 0"><script src="page.js"></script>',
  );
});
await attachDaemon(server, {
  token: 'bench',
  basePath: '/agent',
  store: await openSqliteStore(data),
  log: () => undefined,
  createEngine: (session) => withReview(createEngine({ ...session, runner }), workspace),
});
server.listen(0, '127.0.0.1', () => process.send?.((server.address() as AddressInfo).port));
process.on('message', () => {
  const { user, system } = process.cpuUsage();
  process.send?.((user + system) / 1000);
});
process.on('disconnect', () => process.exit());
