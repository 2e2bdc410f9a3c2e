import { once } from 'node:events';
import { statSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import { isIPv6, type AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import { CommandError, describeError } from '#core';
import {
  memoryEdit,
  type AgentDefinition,
  type EngineFactory,
  type Roster,
  type Store,
} from '#agent';
import { logToStderr as log } from '../log.js';
import type { Mcp } from '../mcp/index.js';
import { openRedisStore } from '../redis/shared-hub.js';
import { attachWithRoutes } from '../server/attach.js';
import { servePage } from '../server/page.js';
import { openSqliteStore } from '../store/sqlite-store.js';
import { checkToken, keptToken } from '../token.js';
import { usualPort, type Settings } from './flags.js';
import { ownAgents, readAgents } from './own-agents.js';
import { sendJson } from '../server/http.js';
import type { Routes } from '../server/routes.js';

/** What the workbench asks about the agents. An ACP agent has no roster. */
function agentRoutes({ roster, label, mcp }: Answerer, sandbox: Sandbox | undefined): Routes {
  return {
    ...mcp?.routes,
    'GET /agents': ({ response }) =>
      sendJson(response, 200, { label, agents: roster?.agents ?? [], sandbox }),
    async 'POST /agents/:name/memory'({ body, response }, name) {
      if (!roster) throw new CommandError('unsupported', 'This agent has no scratchpad here.');
      sendJson(response, 200, { text: await roster.memory(name, await body(memoryEdit)) });
    },
  };
}

const pageFolder = fileURLToPath(new URL('../../../../page', import.meta.url));

export interface Serving {
  readonly address: string;
  close(): Promise<void>;
}

interface Answerer {
  readonly label: string;
  readonly createEngine: EngineFactory;
  readonly roster?: Roster;
  readonly mcp?: Mcp;
  close?(): void | Promise<void>;
}

async function answererFor(
  settings: Settings,
  agents: AgentDefinition[] | undefined,
  store: Store,
  token: string,
): Promise<Answerer> {
  if (settings.acp) {
    const { acpBridge } = await import('../acp/bridge.js');
    return { label: 'ACP agent', ...acpBridge(settings.acp, settings.workspace, store) };
  }
  const { roster, label, mcp } = await ownAgents(settings, agents, store, token);
  return { label, createEngine: roster.createEngine, roster, mcp, close: mcp?.close };
}

async function listen(
  server: Server,
  host: string,
  port: number | undefined,
  flag = '--port',
): Promise<number> {
  try {
    await once(server.listen(port ?? usualPort, host), 'listening');
    return (server.address() as AddressInfo).port;
  } catch (cause) {
    const { code, message } = describeError(cause);
    if (code === 'EADDRINUSE' && port === undefined) return listen(server, host, 0);
    const why =
      code === 'EADDRINUSE' ? `another program has it. Choose another with ${flag}.` : message;
    throw new Error(`Cannot listen on port ${port ?? usualPort} of ${host}: ${why}`, { cause });
  }
}

/** Where the sandbox page of MCP Apps is: on another port of the daemon's host, or at an address. */
type Sandbox = number | string;

async function openSandbox(mcp: Mcp, { host, mcpSandbox }: Settings): Promise<Sandbox> {
  return typeof mcpSandbox === 'string'
    ? mcpSandbox
    : listen(mcp.sandbox, host, mcpSandbox, '--mcp-sandbox');
}

/** The daemon has several names, and a policy cannot state an IPv6 address, so a port stands alone. */
const frameSourceOf = (sandbox: Sandbox): string =>
  typeof sandbox === 'string' ? new URL(sandbox).origin : `http://*:${sandbox}`;

export async function serve(settings: Settings): Promise<Serving> {
  const { data, workspace, host, redis, agentsFile, allowOrigins } = settings;
  if (!statSync(workspace, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Error(`The workspace ${workspace} is not a folder.`);
  }
  const agents = agentsFile === undefined ? undefined : readAgents(agentsFile);
  const store = await (redis ? openRedisStore(redis) : openSqliteStore(data));
  const { LIVETURN_TOKEN: ownToken } = process.env;
  const token = ownToken ? checkToken(ownToken, 'LIVETURN_TOKEN') : keptToken(data);
  const answerer = await answererFor(settings, agents, store, token);

  const isEverywhere = host === '0.0.0.0' || host === '::';
  const hostname = isEverywhere ? '127.0.0.1' : isIPv6(host) ? `[${host}]` : host;
  const guard = { allowOrigins, allowHosts: [hostname, ...settings.allowHosts] };
  const sandbox = answerer.mcp && (await openSandbox(answerer.mcp, settings));
  const server = createServer(
    servePage(pageFolder, guard, sandbox ? frameSourceOf(sandbox) : undefined),
  );
  // Node's five minutes would cut off the largest prompt on a slow link.
  server.requestTimeout = 3_600_000;
  const options = { ...guard, store, token, createEngine: answerer.createEngine };
  const daemon = await attachWithRoutes(server, options, agentRoutes(answerer, sandbox));
  const port = await listen(server, host, settings.port);
  log('info', 'listening', { host, port, store: redis ? 'redis' : 'sqlite' });

  return {
    address: `http://${hostname}:${port}/?token=${token}`,
    async close() {
      server.close();
      await daemon.close().finally(() => answerer.close?.());
      server.closeAllConnections();
    },
  };
}
