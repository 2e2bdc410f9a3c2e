import type { SessionDirectory } from '#core';
import type { McpAppClient } from '#elements';
import { connectDaemon, type DaemonClient } from '#sources';
import { load, save } from './state/saved.js';

export interface AgentSummary {
  readonly name: string;
  readonly description?: string;
  readonly model?: string;
}

export interface MemoryEdit {
  readonly action: 'show' | 'add' | 'replace' | 'clear';
  readonly text?: string;
}

/** How a host lets the page draw the apps of its MCP servers. */
export interface McpApps {
  /** The address of the sandbox page. */
  readonly sandbox: string;
  connect(server: string): { client: McpAppClient; allows(tool: string): Promise<boolean> };
}

/** All that the workbench knows of the host that it runs on. */
export interface Backend {
  readonly sessions: SessionDirectory;
  /** What answers, such as a model's name. */
  readonly label: string;
  /** Empty if the host fronts one agent that it does not control. */
  readonly agents: readonly AgentSummary[];
  /** Shows or changes an agent's scratchpad, and returns it. */
  memory(agent: string, edit: MemoryEdit): Promise<string>;
  /** Lets the user choose a model, on a host where that is done in the page. */
  chooseModel?(): Promise<void>;
  readonly apps?: McpApps;
  /** Something that the user should know about this host. It stays beneath the list of chats. */
  readonly warning?: Promise<string | undefined>;
}

/** The sandbox page is at an address, or else on another port of the daemon's host. */
function daemonApps(daemon: DaemonClient, origin: string, sandbox: number | string): McpApps {
  return {
    sandbox:
      typeof sandbox === 'string' ? sandbox : `http://${new URL(origin).hostname}:${sandbox}/`,
    connect(server) {
      const base = `mcp/${encodeURIComponent(server)}`;
      const listTools = (): Promise<{ tools: { name: string }[]; allowed: string[] }> =>
        daemon.request('GET', `${base}/tools`);
      return {
        allows: async (tool) => (await listTools()).allowed.includes(tool),
        client: {
          listTools,
          callTool: (params, { approved } = {}) =>
            daemon.request('POST', `${base}/tools/call`, { ...params, approved }),
          listResources: () => daemon.request('GET', `${base}/resources`),
          readResource: (params) => daemon.request('POST', `${base}/resources/read`, params),
        },
      };
    },
  };
}

/**
 * Connects to a daemon, by default the one that served the page. The token is the `token` in the
 * page's address, or else the one that last worked.
 */
export async function daemonBackend(origin = location.origin): Promise<Backend> {
  const address = new URL(location.href);
  const given = address.searchParams.get('token');
  // Out of the address bar, so that it reaches no history, bookmark or shared screen.
  if (given !== null) history.replaceState(null, '', address.pathname);
  const token = given ?? String(load('localStorage', 'token') ?? '');
  const client = connectDaemon(origin, { token, references: true });
  const { sandbox, ...about } = await client.request<
    Pick<Backend, 'label' | 'agents'> & { sandbox?: number | string }
  >('GET', 'agents');
  // Only once it has worked, or a stale link would replace a good token. Not in a cookie, which
  // the browser would also send to every other server on this machine.
  save('localStorage', 'token', token);
  return {
    ...about,
    sessions: client,
    apps: sandbox ? daemonApps(client, origin, sandbox) : undefined,
    memory: async (agent, edit) =>
      (
        await client.request<{ text: string }>(
          'POST',
          `agents/${encodeURIComponent(agent)}/memory`,
          edit,
        )
      ).text,
  };
}
