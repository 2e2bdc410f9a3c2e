import { CommandError } from '#core';
import { memoryEdit, type Roster } from '#agent';
import { sendJson } from '../server/http.js';
import type { Routes } from '../server/routes.js';

/** What the workbench asks about the agents. An ACP agent has no roster. */
export function agentRoutes(roster: Roster | undefined, label: string): Routes {
  return {
    'GET /agents': ({ response }) =>
      sendJson(response, 200, { label, agents: roster?.agents ?? [] }),
    async 'POST /agents/:name/memory'({ body, response }, name) {
      if (!roster) throw new CommandError('unsupported', 'This agent has no scratchpad here.');
      sendJson(response, 200, { text: await roster.memory(name, await body(memoryEdit)) });
    },
  };
}
