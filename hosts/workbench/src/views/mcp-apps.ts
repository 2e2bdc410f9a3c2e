// Draws the `mcp-app` parts that the daemon's MCP tools add to a reply.
import { html, render } from 'lit';
import type { CustomPart } from '#core';
import { loadLate, type McpResult, type Renderers } from '#elements';
import type { McpApps } from '../backend.js';

interface AppData {
  readonly server: string;
  readonly tool: string;
  readonly uri: string;
  readonly input: Record<string, unknown>;
  readonly result: McpResult;
}

export function appRenderers(apps: McpApps | undefined): Renderers | undefined {
  if (!apps) return undefined;
  const { sandbox, connect } = apps;
  // The bridge's zod would otherwise try `new Function`, which the page's policy reports.
  Object.assign(globalThis, { __zod_globalConfig: { jitless: true } });
  function draw(container: HTMLElement, { data }: CustomPart): { update(): void } {
    const { server, tool, uri, input, result } = data as AppData;
    const { client, allows } = connect(server);
    render(
      html`<mcp-app
        label=${server}
        tool=${tool}
        uri=${uri}
        sandbox=${sandbox}
        .client=${client}
        .allows=${allows}
        .input=${input}
        .result=${result}
        ${loadLate(() => import('#elements/define/mcp-app'))}
      ></mcp-app>`,
      container,
    );
    // The part never changes, but a snapshot brings a copy of it, which must not restart the app.
    return { update: () => undefined };
  }
  return { data: { 'mcp-app': draw } };
}
