import type { Message, Part, ToolPart } from '#core';
import { isObject, stringify } from '../json.js';

/**
 * Cuts a reply into its model calls. Where no step is marked, text after a call to the caller's own
 * tools must have come from the next one.
 */
export function stepsOf({ parts }: Message): Part[][] {
  const isMarked = parts.some((part) => part.type === 'step');
  let step: Part[] = [];
  const steps = [step];
  for (const part of parts) {
    const followsCall = !isMarked && 'text' in part && step.some(isOwnCall);
    if (part.type === 'step' || followsCall) steps.push((step = []));
    if (part.type !== 'step' && !isHalfStreamed(part)) step.push(part);
  }
  return steps.filter((kept) => kept.length > 0);
}

/** A call whose input never became whole did not happen, unless the model was told that it failed. */
const isHalfStreamed = (part: Part): boolean =>
  part.type === 'tool' && part.input == null && part.state !== 'failed' && part.state !== 'done';

/** A call that the API knows as a call, and whose result the caller owes it. */
export const isOwnCall = (part: Part): part is ToolPart =>
  part.type === 'tool' && !part.providerExecuted && part.raw === undefined;

/** The APIs take only an object as input. */
export const inputOf = ({ input }: ToolPart): object =>
  isObject(input) ? input : input == null ? {} : { input };

/** What the model is told about a call, whatever became of it. Never empty. */
export function resultOf(tool: ToolPart): string {
  const output = stringify(tool.output ?? tool.liveOutput);
  const withOutput = (text: string): string => (output.trim() ? `${text}\n\n${output}` : text);
  if (tool.state === 'done') return output.trim() ? output : '(no output)';
  if (tool.state === 'failed') return withOutput(tool.error?.trim() || 'The tool failed.');
  if (tool.state === 'denied') {
    const reason = tool.approval?.reason ?? tool.error;
    return `The user denied this call.${reason ? ` Reason: ${reason}` : ''}`;
  }
  return withOutput(
    tool.outcomeUnknown
      ? 'The outcome of this call is unknown: it may or may not have taken effect.'
      : 'This call was interrupted before it finished.',
  );
}

/** What a part adds to the model's own words. A call that it wrote as text goes back as text. */
export function proseOf(part: Part): string {
  if (part.type === 'text') return part.text;
  return part.type === 'tool' && part.raw !== undefined ? `${part.raw}\n` : '';
}

/** The results of the calls that a step wrote as text, as the user's side reports them. */
export function writtenResultsOf(step: readonly Part[]): string | undefined {
  const results = step.flatMap((part) =>
    part.type === 'tool' && part.raw !== undefined
      ? `[${part.raw.split('\n', 1)[0]}]\n${resultOf(part)}\n[END ${part.name.toUpperCase()}]`
      : [],
  );
  return results.length > 0
    ? ['[TOOL RESULTS]', ...results, '[END TOOL RESULTS]'].join('\n')
    : undefined;
}

export const textOf = ({ parts }: Pick<Message, 'parts'>): string =>
  parts.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n\n');

export const systemNote = (text: string): string => `<system-note>\n${text}\n</system-note>`;

/** Gives each call an id that the APIs accept: plain characters, not too long, and used once. */
export function createCallIds(): (call: ToolPart) => string {
  const used = new Set<string>();
  return ({ callId }) => {
    const base = callId.replace(/[^\w-]/g, '_').slice(0, 40) || 'call';
    let id = base;
    for (let suffix = used.size; used.has(id); suffix++) id = `${base.slice(0, 32)}_${suffix}`;
    used.add(id);
    return id;
  };
}
