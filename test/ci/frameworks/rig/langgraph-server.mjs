// LangGraph's own server, as `langgraph dev` starts it, with the graphs of this folder.
import { once } from 'node:events';
import { createServer } from 'node:net';
import { startServer } from '@langchain/langgraph-api/server';

export async function startLangGraph() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  const names = ['agent', 'team', 'wrapped', 'reviewed'];
  const graphs = Object.fromEntries(names.map((name) => [name, `./graphs.mjs:${name}`]));
  const options = { port, host: '127.0.0.1', nWorkers: 2, cwd: import.meta.dirname, graphs };
  const { cleanup } = await startServer(options);
  return { url: `http://127.0.0.1:${port}`, close: cleanup };
}
