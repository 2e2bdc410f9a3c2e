import type { AgentEvent, ToolPart } from '#core';

/** An event, and the milliseconds that pass before it. */
export type Step = readonly [wait: number, event: AgentEvent];

function stream(kind: 'text' | 'thinking', text: string): Step[] {
  const words = text.match(/\s*\S{1,12}/g) ?? [];
  return words.map((delta) => [kind === 'text' ? 25 : 70, { type: 'message.delta', kind, delta }]);
}

export const say = (text: string): Step[] => stream('text', text);
export const think = (text: string): Step[] => stream('thinking', text);
export const emit = (event: AgentEvent, wait = 200): Step[] => [[wait, event]];

export function prompt(id: string, text: string): Step[] {
  const parts = [{ type: 'text', id: '0', text }] as const;
  return [
    [0, { type: 'message.added', message: { id, role: 'user', parts } }],
    [0, { type: 'run.started', runId: `reply-to-${id}` }],
    [700, { type: 'message.start', model: 'scripted-model' }],
  ];
}

type Call = Pick<ToolPart, 'callId' | 'name' | 'input' | 'kind' | 'raw' | 'diffs'>;

/** A call up to the moment that it starts to run. */
export function beginCall({ input, ...details }: Call): Step[] {
  const { callId } = details;
  const fragments = JSON.stringify(input).match(/.{1,10}/g) ?? [];
  return [
    [150, { type: 'tool.start', ...details }],
    ...fragments.map((delta): Step => [30, { type: 'tool.input', callId, delta }]),
    [30, { type: 'tool.ready', callId }],
  ];
}

export function call(details: Call, output: unknown, wait = 250): Step[] {
  return [...beginCall(details), [wait, { type: 'tool.end', callId: details.callId, output }]];
}

export function print(callId: string, output: string): Step[] {
  return output.split(/(?<=\n)/).map((delta) => [220, { type: 'tool.output', callId, delta }]);
}

export function asSubAgent(parentCallId: string, steps: readonly Step[]): Step[] {
  return steps.map(([wait, event]) => [wait, { ...event, parentCallId } as AgentEvent]);
}

/** The events as a host would have stamped them, had the last one happened just now. */
export function stamp(steps: readonly Step[]): AgentEvent[] {
  let time = Date.now() - steps.reduce((total, [wait]) => total + wait, 0);
  return steps.map(([wait, event]) => ({ ...event, time: (time += wait) }));
}
