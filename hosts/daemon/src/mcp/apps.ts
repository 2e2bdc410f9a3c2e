// The daemon's side of MCP Apps: the routes by which a page acts for an app, and the sandbox page.
import { createServer, type Server as HttpServer } from 'node:http';
import * as v from 'valibot';
import { CommandError, describeError } from '#core';
import { mcpSandboxPage } from '#sources';
import { withoutSecrets } from '#agent';
import { sendJson } from '../server/http.js';
import type { Call, Routes } from '../server/routes.js';
import type { Server } from './server.js';

const toolCall = v.object({
  name: v.string(),
  arguments: v.optional(v.record(v.string(), v.unknown()), {}),
  /** The user has allowed this call. */
  approved: v.optional(v.boolean()),
});

/** The routes for apps. They check what an app may call themselves, whatever the page has checked. */
export function appRoutes(servers: readonly Server[], secrets: readonly string[]): Routes {
  const route =
    (act: (server: Server, call: Call, signal: AbortSignal) => Promise<unknown>): Routes[string] =>
    async (call, name) => {
      const server = servers.find(({ config }) => config.name === name);
      if (!server) throw new CommandError('not-found', `There is no MCP server "${name}".`);
      const gone = new AbortController();
      call.response.on('close', () => gone.abort());
      const result = await act(server, call, gone.signal).catch((error: unknown) => {
        if (error instanceof CommandError) throw error;
        throw new CommandError('mcp', describeError(error).message);
      });
      sendJson(call.response, 200, withoutSecrets(result, secrets));
    };
  /** After a restart of the daemon, a page may ask before the server has listed its tools. */
  const toolsOf = (server: Server): Promise<ReturnType<Server['toolsFor']>> =>
    server.request(async () => server.toolsFor('app'));

  return {
    'GET /mcp/:server/tools': route(async (server) => {
      const tools = await toolsOf(server);
      return { tools, allowed: tools.map(({ name }) => name).filter(server.config.allows) };
    }),

    'POST /mcp/:server/tools/call': route(async (server, { body }, signal) => {
      const { name, arguments: input, approved } = await body(toolCall);
      if (!(await toolsOf(server)).some((tool) => tool.name === name))
        throw new CommandError('forbidden', `This server has no tool "${name}" for apps.`);
      if (!approved && !server.config.allows(name))
        throw new CommandError('forbidden', `The tool "${name}" needs the user's approval.`);
      return server.callTool(name, input, { signal });
    }),

    'GET /mcp/:server/resources': route((server) =>
      server.request((client) => client.listResources({}, { timeout: server.config.timeoutMs })),
    ),

    'POST /mcp/:server/resources/read': route(async (server, { body }) => {
      const params = await body(v.object({ uri: v.string() }));
      const timeout = server.config.timeoutMs;
      return server.request((client) => client.readResource(params, { timeout }));
    }),
  };
}

/** Serves the sandbox page and nothing else. On a port of its own, it is a second origin. */
export const createSandboxServer = (): HttpServer =>
  createServer((_request, response) => {
    response.writeHead(200, {
      'content-type': 'text/html; charset=utf-8',
      // Even opened by itself, it has no origin, and so none of this host name's cookies.
      'content-security-policy': 'sandbox allow-scripts allow-forms',
      'cache-control': 'no-store',
      'referrer-policy': 'no-referrer',
      'x-dns-prefetch-control': 'off',
    });
    response.end(mcpSandboxPage);
  });
