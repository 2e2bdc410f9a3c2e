import { Subject } from 'rxjs';
import type { AgentEvent, Message, RunContext, RunRequest, Runner } from '../index.js';

export interface ManualRun {
  request: RunRequest;
  context: RunContext;
  output: Subject<AgentEvent>;
}

/** A runner whose runs the test drives by hand. It ignores its signal, as a bad one would. */
export function manualRunner() {
  const runs: ManualRun[] = [];
  const runner: Runner = (request, context) => {
    const output = new Subject<AgentEvent>();
    runs.push({ request, context, output });
    return output;
  };
  return { runner, runs };
}

export const say = (delta: string, more = {}): AgentEvent => ({
  type: 'message.delta',
  kind: 'text',
  delta,
  ...more,
});

export const textOf = (message: Message | null | undefined) =>
  (message?.parts ?? []).map((part) => (part.type === 'text' ? part.text : '')).join('');

/** Lets every promise that can settle do so. */
export async function settle() {
  for (let turn = 0; turn < 20; turn++) await Promise.resolve();
}
