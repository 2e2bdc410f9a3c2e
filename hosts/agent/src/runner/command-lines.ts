import { defer, map } from 'rxjs';
import type { AgentEvent } from '#core';
import { commandLines } from '#sources';
import type { Model } from '../models/model.js';
import type { Tool } from '../tools/tool.js';

function instructions(tools: readonly Tool[]): string {
  return [
    'To use a tool, write its command at the very start of a line, outside any code fence. ' +
      'Then end your message: the results come back between [TOOL RESULTS] and [END TOOL RESULTS].',
    ...tools.map(({ command, description }) => `${command?.usage}\n  ${description}`),
  ].join('\n\n');
}

/** Gives tools to a model without native tool calling, as `/name` lines that it writes. */
export function withCommandLines(model: Model, allTools: readonly Tool[]): Model {
  const tools = allTools.filter(({ command }) => command);
  const names = tools.map(({ name }) => name);

  const call: Model = (request, context) => {
    if (tools.length === 0) return model({ ...request, tools: [] }, context);
    // A request that offers no tools, such as for a summary, must not get any.
    if (request.tools.length === 0) return model(request, context);
    const written = new Map<string, Tool['command']>();
    function withToolInput(event: AgentEvent): AgentEvent {
      if (event.type === 'tool.start') {
        written.set(event.callId, tools.find(({ name }) => name === event.name)?.command);
      }
      if (event.type !== 'tool.ready') return event;
      const { args, body } = (event.input ?? {}) as { args?: string; body?: string };
      const command = written.get(event.callId);
      return command && typeof args === 'string'
        ? { ...event, input: command.toInput(args, body) }
        : event;
    }
    const system = `${request.system}\n\n${instructions(tools)}`;
    return defer(() => model({ ...request, system, tools: [] }, context)).pipe(
      commandLines({ names }),
      map(withToolInput),
    );
  };
  return Object.assign(call, model, { id: `${model.id} with command lines` });
}
