import { createId, describeError, type ToolPart } from '#core';
import { ToolDenied, type Tool, type ToolContext } from '../tools/tool.js';
import { BudgetSpent, type Meter } from './budget.js';

export type RunScope = Omit<ToolContext, 'callId' | 'print' | 'begin'> & { readonly meter: Meter };

const onlyLooks = (tool: Tool | undefined): boolean =>
  tool?.kind === 'read' || tool?.kind === 'search';

async function perform(call: ToolPart, tools: readonly Tool[], scope: RunScope): Promise<unknown> {
  const { callId, name } = call;
  scope.meter.check();
  const tool = tools.find((known) => known.name === name);
  if (!tool) {
    throw new Error(
      `There is no tool "${name}". The tools are: ${tools.map((known) => known.name).join(', ') || 'none'}.`,
    );
  }
  if (call.input === null) throw new Error('The input was cut off, or is not valid JSON.');
  const parse = (given: unknown): unknown => (tool.parse ? tool.parse(given) : given);
  let input = await parse(call.input);
  let editedInput: unknown;
  if (tool.needsApproval) {
    const answer = await scope.ask({ id: createId(), kind: 'approval', callId, name, input });
    if (!answer.approved) throw new ToolDenied(answer.reason);
    editedInput = answer.output;
    if (editedInput !== undefined) input = await parse(editedInput);
  }
  // After a crash, only a call that is stored as begun may have taken effect.
  const begin = (): Promise<void> => {
    scope.emit({ type: 'tool.update', callId, native: { liveturn: { begun: true } } });
    return scope.recorded();
  };
  // Looking changes nothing, so it need not wait for the store, nor stop when that fails.
  if (!onlyLooks(tool)) await (tool.beginsLater ? scope.recorded() : begin());
  scope.signal.throwIfAborted();
  const print = (delta: string): void => scope.emit({ type: 'tool.output', callId, delta });
  const result = await tool.run(input, { ...scope, callId, print, begin });
  // The call stays as the model wrote it, so the result has to say what ran in its place.
  return editedInput === undefined ? result : { inputAsEditedByUser: editedInput, result };
}

/** Events are plain JSON, whatever a tool returns. */
const asJson = (value: unknown): unknown =>
  typeof value === 'string' ? value : JSON.parse(JSON.stringify(value) ?? 'null');

async function runCall(call: ToolPart, tools: readonly Tool[], scope: RunScope): Promise<void> {
  const end = { type: 'tool.end', callId: call.callId } as const;
  try {
    scope.emit({ ...end, output: asJson(await perform(call, tools, scope)) });
  } catch (thrown) {
    scope.signal.throwIfAborted();
    if (thrown instanceof ToolDenied) {
      return scope.emit({ ...end, state: 'denied', error: thrown.message || undefined });
    }
    if (thrown instanceof BudgetSpent) {
      return scope.emit({ ...end, state: 'interrupted', error: thrown.message });
    }
    const { message, code } = describeError(thrown);
    scope.emit({ ...end, error: message });
    // With nothing being recorded, the agent must not go on trying to act.
    if (code === 'storage') throw thrown;
  }
}

/** Runs one model call's tools. A call that may change something waits for all before it. */
export async function runTools(
  calls: readonly ToolPart[],
  tools: readonly Tool[],
  scope: RunScope,
): Promise<void> {
  const groups: ToolPart[][] = [];
  let canJoin = false;
  for (const call of calls) {
    const tool = tools.find(({ name }) => name === call.name);
    const isConcurrent = onlyLooks(tool) || tool?.kind === 'agent';
    if (isConcurrent && canJoin) groups.at(-1)?.push(call);
    else groups.push([call]);
    canJoin = isConcurrent;
  }
  for (const group of groups) await Promise.all(group.map((call) => runCall(call, tools, scope)));
}
