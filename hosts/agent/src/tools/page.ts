// The tools that the user's page offers. The page runs them, so a call is an ask that it answers.
import { createId, type ToolDefinition } from '#core';
import { clip, longestResult, type Tool } from './tool.js';

function pageTool({ name, description = '', parameters }: ToolDefinition): Tool {
  return {
    name,
    description,
    parameters: { type: 'object', properties: {}, ...parameters },
    async run(input, { ask, callId }) {
      const { output, error } = await ask({ id: createId(), kind: 'tool', callId, name, input });
      if (error !== undefined) throw new Error(clip(error));
      const text = typeof output === 'string' ? output : JSON.stringify(output ?? null);
      return text.length > longestResult ? clip(text) : output;
    },
  };
}

/** The page's tools, but for those whose name is taken: a page cannot replace one of the agent's. */
export function pageTools(offered: readonly ToolDefinition[], own: readonly Tool[]): Tool[] {
  const byName = new Map(offered.map((tool) => [tool.name, tool]));
  for (const { name } of own) byName.delete(name);
  return [...byName.values()].map(pageTool);
}
