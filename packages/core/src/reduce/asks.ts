import type { Conversation } from '../model/conversation.js';
import type { EventOf } from '../model/events.js';
import type { ToolPart } from '../model/parts.js';
import { defined, put } from './objects.js';
import { belongsToRun } from './runs.js';
import { changeTool, closeTool, isOpenTool, withInput } from './tools.js';

function changeOpenCall(
  conversation: Conversation,
  callId: string | undefined,
  change: (tool: ToolPart) => ToolPart,
): Conversation {
  const { live } = conversation;
  if (!live || callId === undefined) return conversation;
  const parts = changeTool(live.parts, callId, (tool) => (isOpenTool(tool) ? change(tool) : tool));
  return parts ? { ...conversation, live: { ...live, parts } } : conversation;
}

export function openAsk(conversation: Conversation, event: EventOf<'ask.opened'>): Conversation {
  if (!belongsToRun(conversation, event)) return conversation;
  const { ask } = event;
  const asking = { ...conversation, asks: put(conversation.asks, ask) };
  if (ask.kind !== 'approval') return asking;
  return changeOpenCall(asking, ask.callId, (tool) => ({
    ...withInput(tool),
    state: 'awaiting-approval',
    approval: { askId: ask.id },
  }));
}

export function answerAsk(
  conversation: Conversation,
  event: EventOf<'ask.answered'>,
): Conversation {
  const { askId, answer, time } = event;
  const ask = conversation.asks.find(({ id }) => id === askId);
  if (!ask || !belongsToRun(conversation, event)) return conversation;
  const answered = { ...conversation, asks: conversation.asks.filter((other) => other !== ask) };
  if (ask.kind !== 'approval') return answered;
  const { approved, optionId, reason } = answer;
  return changeOpenCall(answered, ask.callId, (tool) => {
    // The time spent waiting for the user is not the tool's.
    const startedAt = time ?? tool.startedAt;
    const approval = defined({ askId, approved, optionId, reason });
    const decided = defined({ ...tool, approval, startedAt });
    return approved ? { ...decided, state: 'running' } : closeTool(decided, 'denied', time);
  });
}
