import { from, lastValueFrom, tap } from 'rxjs';
import * as v from 'valibot';
import { toConversation, type AgentEvent, type Message, type RunRequest, type Runner } from '#core';
import { clip, defineTool, textField, type Tool, type ToolContext } from './tool.js';

/** What the sub-agent said in its last model call. */
function conclusionOf(reply: Message | null): string {
  const parts = reply?.parts ?? [];
  const lastStep = parts.slice(parts.findLastIndex(({ type }) => type === 'step') + 1);
  return lastStep
    .map((part) => (part.type === 'text' || part.type === 'notice' ? part.text : ''))
    .join('');
}

async function delegate(runner: Runner, task: string, context: ToolContext): Promise<string> {
  const { callId: parent, emit } = context;
  // Models that run side by side may well number their calls alike.
  const scoped = (id: string): string => `${parent}/${id}`;
  function forward(event: AgentEvent): void {
    // The session's facts, such as how full its context is, are not the sub-agent's to change.
    if (event.type === 'session.updated') return;
    const inner = 'parentCallId' in event ? event.parentCallId : undefined;
    const ownId = 'callId' in event && { callId: scoped(event.callId) };
    emit({
      ...event,
      ...ownId,
      parentCallId: inner === undefined ? parent : scoped(inner),
    } as AgentEvent);
  }
  const prompt: Message = {
    id: 'task',
    parentId: null,
    role: 'user',
    parts: [{ type: 'text', id: '0', text: task }],
  };
  const request: RunRequest = {
    sessionId: parent,
    runId: parent,
    trigger: 'send',
    messages: [prompt],
    info: {},
  };
  const events = runner(request, {
    ...context,
    reply: () => null,
    ask: (ask) => context.ask({ ...ask, callId: ask.callId && scoped(ask.callId) }),
  });
  const { messages } = await lastValueFrom(from(events).pipe(tap(forward), toConversation()));
  return clip(conclusionOf(messages.at(-1) ?? null));
}

/** `agent`: hands a task to one of the named runners, whose work shows inside the call's row. */
export function subAgentTool(
  names: readonly string[],
  runnerFor: (name: string | undefined) => Runner,
): Tool {
  const schema = v.object({
    task: v.pipe(
      textField('All that the agent needs to know. It sees nothing else.'),
      v.nonEmpty(),
    ),
    agent: v.optional(textField(`One of: ${names.join(', ')}. By default, one like you.`)),
  });
  return defineTool(schema, {
    name: 'agent',
    kind: 'agent',
    description:
      'Hands a task to a sub-agent and returns its answer. Several calls run in parallel.',
    command: {
      usage: `/agent NAME TASK, where NAME is one of: ${names.join(', ')}`,
      toInput(args) {
        const [, agent, task] = /^(\S*)\s*(.*)$/s.exec(args) ?? [];
        return { task, agent };
      },
    },
    run: ({ task, agent }, context) => delegate(runnerFor(agent), task, context),
  });
}
