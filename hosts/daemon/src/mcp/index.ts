// The servers of `--mcp`, as the roster and the routes use them. It is loaded only with that flag.
import type { Server as HttpServer } from 'node:http';
import { setTimeout as delay } from 'node:timers/promises';
import type { AgentEvent, Message, Runner } from '#core';
import type { Tool } from '#agent';
import type { Logger } from '../log.js';
import { proxyFetch } from '../proxy-fetch.js';
import type { Routes } from '../server/routes.js';
import { appRoutes, createSandboxServer } from './apps.js';
import type { ServerConfig } from './config.js';
import { Server } from './server.js';
import { agentTools, prefixOf } from './tools.js';

export { parseServers } from './config.js';

export interface Mcp {
  /** For MCP Apps: what a page does for them, and the server of their sandbox, yet to listen. */
  readonly routes: Routes;
  readonly sandbox: HttpServer;
  /** The keys that it was given, and the servers' own secrets. */
  readonly secrets: readonly string[];
  /** The tools as they are now. A run asks once, and keeps its list. */
  tools(): Tool[];
  /** Whether a tool of this name would be one of these servers'. */
  mayHave(name: string): boolean;
  /** Waits a little for servers that are starting, and tells the user of those that are missing. */
  readonly beforeRun: Runner;
  close(): Promise<void>;
}

export interface McpOptions {
  readonly keys: readonly string[];
  readonly env: NodeJS.ProcessEnv;
  readonly log: Logger;
}

/** Runs wait for servers only in so much of the daemon's first time. */
const patienceMs = 15_000;

const hasNotice = (messages: readonly Message[], text: string): boolean =>
  messages.some(({ parts }) => parts.some((part) => part.type === 'notice' && part.text === text));

/** Starts all the servers side by side, and waits for none. */
export function startMcp(configs: readonly ServerConfig[], { keys, env, log }: McpOptions): Mcp {
  const secrets = [...keys, ...configs.flatMap((config) => config.secrets)];
  const proxied = proxyFetch(env);
  const fetch = (url: string | URL, init = {}): Promise<Response> => proxied(String(url), init);
  const servers = configs.map((config) => new Server(config, { fetch, secrets, log }));
  const starting = new Set(servers);
  const started = Promise.all(
    servers.map((server) => server.start().then(() => starting.delete(server))),
  );
  const settled = Promise.race([started, delay(patienceMs, undefined, { ref: false })]);
  const sandbox = createSandboxServer();

  return {
    routes: appRoutes(servers, secrets),
    sandbox,
    secrets,
    tools: () => servers.flatMap((server) => agentTools(server, secrets)),
    mayHave: (name) =>
      configs.some((config) => name.toLowerCase().startsWith(prefixOf(config.name).toLowerCase())),
    async *beforeRun({ messages }): AsyncGenerator<AgentEvent> {
      await settled;
      for (const server of servers) {
        const problem = starting.has(server)
          ? `The MCP server "${server.config.name}" is still starting, so this reply lacks its tools.`
          : server.problem;
        if (!problem) continue;
        // For the next run. This one does not wait for a server that has failed before.
        void server.start();
        const [text = '', ...printed] = problem.split('\n\n');
        const detail = printed.length > 0 && { detail: printed.join('\n\n') };
        if (!hasNotice(messages, text))
          yield { type: 'notice', level: 'warning', topic: 'mcp', text, ...detail };
      }
    },
    async close() {
      sandbox.close().closeAllConnections();
      await Promise.all(servers.map((server) => server.close()));
    },
  };
}
