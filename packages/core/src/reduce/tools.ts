import type { EventOf, ToolEvent } from '../model/events.js';
import { limits } from '../model/limits.js';
import type { ToolDetails, ToolPart, ToolState } from '../model/parts.js';
import { isPlainJson } from '../model/plain-json.js';
import { defined, mapKeeping, replaceAt, withNative, withoutEnvelope } from './objects.js';
import { appendPart, endText, isOpenTool, isText, type Parts } from './part-list.js';

export { isOpenTool };

/** Changes the latest call with this id, at any depth. Returns undefined if there is none. */
export function changeTool(
  parts: Parts,
  callId: string,
  change: (tool: ToolPart, depth: number) => ToolPart,
  depth = 1,
): Parts | undefined {
  const own = parts.findLastIndex((part) => part.type === 'tool' && part.callId === callId);
  if (own >= 0) return replaceAt(parts, own, change(parts[own] as ToolPart, depth));
  for (let index = parts.length - 1; index >= 0; index--) {
    const part = parts[index];
    if (part?.type !== 'tool' || !part.parts) continue;
    const inner = changeTool(part.parts, callId, change, depth + 1);
    if (inner)
      return inner === part.parts ? parts : replaceAt(parts, index, { ...part, parts: inner });
  }
  return undefined;
}

/** Stops everything that is still going. A call with no result is interrupted, never done. */
export function settleParts(parts: Parts, time: number | undefined, crashed = false): Parts {
  return mapKeeping(parts, (part) => {
    if (isText(part)) return endText(part, time);
    if (part.type !== 'tool' || !isOpenTool(part)) return part;
    // A runner may say that a call is still waiting for its turn, or has yet to ask.
    const mayHaveActed = part.approval || part.native?.liveturn?.begun !== false;
    const outcomeUnknown = crashed && part.state === 'running' && mayHaveActed ? true : undefined;
    return defined({ ...closeTool(part, 'interrupted', time, crashed), outcomeUnknown });
  });
}

export function closeTool(
  tool: ToolPart,
  state: ToolState,
  time: number | undefined,
  crashed = false,
): ToolPart {
  const parts = tool.parts && settleParts(tool.parts, time, crashed);
  return defined({ ...withInput(tool), state, parts, endedAt: tool.endedAt ?? time });
}

/** Reads the streamed fragments, unless the input is known already. */
export function withInput(tool: ToolPart): ToolPart {
  if (tool.input !== undefined) return tool;
  try {
    const input: unknown = JSON.parse(tool.inputText?.trim() || '{}');
    return { ...tool, input: isPlainJson(input) ? input : null };
  } catch {
    return { ...tool, input: null };
  }
}

/** The fields of a call that follow from its events, and that no event may set outright. */
const progressField =
  /^(type|id|callId|native|state|input|inputText|output|liveOutput|error|outcomeUnknown|approval|parts|startedAt|endedAt)$/;

function detailsOf(event: EventOf<'tool.start' | 'tool.update'>): Partial<ToolDetails> {
  const fields = Object.entries(defined(withoutEnvelope(event)));
  return Object.fromEntries(fields.filter(([name]) => !progressField.test(name)));
}

export function startTool(parts: Parts, event: EventOf<'tool.start'>): Parts {
  const { callId, name, native, time } = event;
  const index = parts.findLastIndex((part) => part.type === 'tool' && part.callId === callId);
  const earlier = parts[index] as ToolPart | undefined;
  // A repeat describes the same call while that is open. Later, it is a new call that reuses the id.
  if (earlier && isOpenTool(earlier)) {
    return replaceAt(parts, index, withNative({ ...earlier, ...detailsOf(event) }, native));
  }
  const details = { ...detailsOf(event), name, callId, native, startedAt: time };
  return appendPart(parts, { type: 'tool', state: 'input-streaming', ...details }, time);
}

function appendOutput(output: string, delta: string): string {
  const joined = output + delta;
  // Trimming only at twice the limit keeps the cost of a delta constant.
  return joined.length > 2 * limits.liveOutputLength
    ? joined.slice(-limits.liveOutputLength)
    : joined;
}

type ProgressEvent = EventOf<Exclude<ToolEvent['type'], 'tool.start'>>;

function progress(tool: ToolPart, event: ProgressEvent): ToolPart {
  switch (event.type) {
    case 'tool.input':
      if (tool.state !== 'input-streaming') return tool;
      return { ...tool, inputText: (tool.inputText ?? '') + event.delta };
    case 'tool.ready': {
      const ready = withInput({ ...tool, ...defined({ input: event.input }) });
      return tool.state === 'input-streaming' ? { ...ready, state: 'running' } : ready;
    }
    case 'tool.update':
      return {
        ...tool,
        ...detailsOf(event),
        ...defined({ input: event.input, output: event.output }),
      };
    case 'tool.output':
      if (!isOpenTool(tool)) return tool;
      return { ...tool, liveOutput: appendOutput(tool.liveOutput ?? '', event.delta) };
    case 'tool.end': {
      const { output, error, liveOutput, stored, time } = event;
      const state = event.state ?? (error === undefined ? 'done' : 'failed');
      const closed = closeTool(tool, tool.state === 'denied' ? 'denied' : state, time);
      return { ...closed, ...defined({ output, error, ...(stored && { liveOutput, stored }) }) };
    }
  }
}

export function advanceTool(parts: Parts, event: ProgressEvent): Parts {
  const change = (tool: ToolPart): ToolPart => withNative(progress(tool, event), event.native);
  return changeTool(parts, event.callId, change) ?? parts;
}
