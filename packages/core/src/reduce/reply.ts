import type { Message } from '../model/conversation.js';
import type { EventOf, OutputEvent } from '../model/events.js';
import { limits } from '../model/limits.js';
import type { Part, ToolPart } from '../model/parts.js';
import { changed, defined, replaceAt, withNative, withoutEnvelope } from './objects.js';
import { appendPart, endUnnamedText, type Parts } from './part-list.js';
import { changeRecent, holdsCall, staysWithin } from './recent-parts.js';
import { addSource } from './sources.js';
import { appendDelta, endPart, replacePart, retractParts } from './text.js';
import { addUsage } from './totals.js';
import { advanceTool, changeTool, isOpenTool, startTool } from './tools.js';

export type StampedOutput = EventOf<OutputEvent['type']>;

function replaceOrAppend(
  parts: Parts,
  isEarlier: (part: Part) => boolean,
  part: Parameters<typeof appendPart>[1],
  time: number | undefined,
): Parts {
  const index = parts.findLastIndex(isEarlier);
  const earlier = parts[index];
  if (!earlier) return appendPart(parts, part, time);
  return replaceAt(parts, index, defined({ ...part, id: earlier.id }));
}

function reduceParts(parts: Parts, event: StampedOutput): Parts {
  const { native, time } = event;
  switch (event.type) {
    case 'message.delta':
      return appendDelta(parts, event);
    case 'part.end':
      return endPart(parts, event);
    case 'part.replace':
      return replacePart(parts, event);
    case 'part.retract':
      return retractParts(parts, event);
    case 'message.start':
      return appendPart(parts, { type: 'step', native }, time);
    case 'message.end':
      return endUnnamedText(parts, time);
    case 'message.update':
    case 'usage':
      return parts;
    case 'tool.start':
      return startTool(parts, event);
    case 'tool.input':
    case 'tool.ready':
    case 'tool.update':
    case 'tool.output':
    case 'tool.end':
      return advanceTool(parts, event);
    case 'source':
      return addSource(parts, event);
    case 'file':
      return appendPart(parts, withoutEnvelope(event), time);
    case 'notice': {
      // Each attempt at one request takes the place of the last, so that they do not pile up.
      const last = parts.at(-1);
      const notice = withoutEnvelope(event);
      return event.topic === 'retry' && last?.type === 'notice' && last.topic === 'retry'
        ? replaceAt(parts, parts.length - 1, defined({ ...notice, id: last.id }))
        : appendPart(parts, notice, time);
    }
    case 'plan': {
      const isEarlier = (part: Part): boolean =>
        part.type === 'plan' && part.planId === event.planId;
      return replaceOrAppend(parts, isEarlier, withoutEnvelope(event), time);
    }
    case 'custom': {
      const { transient, ...data } = withoutEnvelope(event);
      const { name, key } = data;
      const isEarlier = (part: Part): boolean =>
        key !== undefined && part.type === 'custom' && part.name === name && part.key === key;
      return transient ? parts : replaceOrAppend(parts, isEarlier, data, time);
    }
  }
}

function reduceSubAgent(parts: Parts, parentCallId: string, event: StampedOutput): Parts {
  const change = (tool: ToolPart, depth: number): ToolPart => {
    if (!isOpenTool(tool) || depth > limits.agentDepth) return tool;
    return changeRecent(
      tool,
      (recent) => staysWithin(recent, event),
      (call) => {
        const before = call.parts ?? [];
        const after = reduceParts(before, event);
        return after === before ? call : { ...call, parts: after };
      },
    );
  };
  // Output whose call never appeared is shown in the reply itself, so that it is not lost.
  return changeTool(parts, parentCallId, change) ?? reduceParts(parts, event);
}

function reduceFacts(reply: Message, event: StampedOutput): Message {
  if (event.type === 'usage') return { ...reply, usage: addUsage(reply.usage, event) };
  if (event.parentCallId !== undefined) return reply;
  switch (event.type) {
    case 'message.start':
      return defined({ ...reply, model: event.model ?? reply.model, finishReason: undefined });
    case 'message.update':
      return withNative({ ...reply, ...defined({ model: event.model }) }, event.native);
    case 'message.end':
      return withNative(
        { ...reply, ...defined({ finishReason: event.finishReason }) },
        event.native,
      );
    default:
      return reply;
  }
}

function reduceOutput(reply: Message, event: StampedOutput): Message {
  const parts =
    event.parentCallId === undefined
      ? reduceParts(reply.parts, event)
      : reduceSubAgent(reply.parts, event.parentCallId, event);
  return reduceFacts(parts === reply.parts ? reply : changed(reply, { parts }), event);
}

export function reduceReply(reply: Message, event: StampedOutput): Message {
  const { parentCallId } = event;
  return changeRecent(
    reply,
    (recent) =>
      parentCallId === undefined ? staysWithin(recent, event) : holdsCall(recent, parentCallId),
    (held) => reduceOutput(held, event),
  );
}
