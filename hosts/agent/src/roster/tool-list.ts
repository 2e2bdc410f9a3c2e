// The list of tools that named agents choose from. The built-in tools are its first entries.
import type { Runner } from '#core';
import type { ReviewingEngine, Workspace } from '#patch';
import { blankOut } from '../secrets.js';
import { askUserTool } from '../tools/ask-user.js';
import { memoryTool, type MemoryEdit } from '../tools/memory.js';
import { planTool } from '../tools/plan.js';
import { readingTools } from '../tools/reading.js';
import { subAgentTool } from '../tools/sub-agent.js';
import type { Tool } from '../tools/tool.js';
import { writingTools } from '../tools/writing.js';
import type { AgentDefinition } from './definitions.js';

/** What a tool can be made from, for one agent in one session. */
export interface ToolSetting extends Pick<ReviewingEngine, 'propose'> {
  readonly workspace: Workspace;
  readonly agent: AgentDefinition;
  readonly agents: readonly AgentDefinition[];
  /** 0 for the session's own agent, 1 for its sub-agents, and so on. */
  readonly depth: number;
  /** The keys that are blanked out of whatever a tool prints or returns. */
  readonly secrets: readonly string[];
  /** The agent of that name, or one like this one, as a sub-agent. */
  subAgent(name: string | undefined): Runner;
  /** Shows or changes this agent's scratchpad, and returns it. */
  memory(edit: MemoryEdit): Promise<string>;
}

/** A tool, or a function that makes any number of them at the start of each run. */
export type ToolSource = Tool | ((setting: ToolSetting) => Tool | readonly Tool[]);

/** A sub-agent at this depth gets no `agent` tool. */
const deepestSubAgent = 3;

/** Keys are gone before a result is cut or searched, so that neither gives away a part of one. */
const blanked = (workspace: Workspace, secrets: readonly string[]): Workspace => ({
  list: (folder) => workspace.list(folder),
  read: (path) => workspace.read(path).then((text) => text && blankOut(text, secrets)),
});

export const builtInTools: readonly ToolSource[] = [
  ({ workspace, secrets }) => readingTools(blanked(workspace, secrets)),
  ({ workspace, propose, secrets }) =>
    workspace.write ? writingTools(workspace, { propose }, secrets) : [],
  ({ agents, subAgent, depth }) =>
    depth < deepestSubAgent
      ? subAgentTool(
          agents.map(({ name }) => name),
          subAgent,
        )
      : [],
  ({ memory }) => memoryTool(memory),
  planTool,
  askUserTool,
];

/** Makes the tools of a list. One that repeats a name takes the earlier one's place. */
export function toolsFrom(sources: readonly ToolSource[], setting: ToolSetting): Tool[] {
  const tools = sources.flatMap((source) =>
    typeof source === 'function' ? source(setting) : source,
  );
  return [...new Map(tools.map((tool) => [tool.name, tool])).values()];
}

export const isNamed = (tool: Tool, name: string): boolean =>
  tool.name.toLowerCase() === name.toLowerCase();
