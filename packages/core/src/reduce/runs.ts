import type { Conversation, Message } from '../model/conversation.js';
import type { EventOf, Stamp } from '../model/events.js';
import { findMessage, placeMessage } from './branches.js';
import { changed, defined } from './objects.js';
import { reduceReply, type StampedOutput } from './reply.js';
import { hasContent } from './totals.js';
import { settleParts } from './tools.js';

const countMessages = ({ messages, shelved }: Conversation): number =>
  messages.length + shelved.length;

/** Saved messages may hold ids that were made here before. */
function unusedRunId(conversation: Conversation): string {
  let number = countMessages(conversation);
  while (findMessage(conversation, `run-${number}`)) number++;
  return `run-${number}`;
}

function openReply(
  conversation: Conversation,
  id: string,
  time: number | undefined,
  parentId?: string | null,
): Conversation {
  const reply = { id, parentId, role: 'assistant', parts: [], createdAt: time } as const;
  const [cleared, live] = placeMessage(conversation, reply);
  return { ...cleared, live };
}

export function startRun(conversation: Conversation, event: EventOf<'run.started'>): Conversation {
  const { time, runId, parentId } = event;
  // A reply takes the id of its run, so a run that is known already is being replayed.
  if (runId !== undefined && findMessage(conversation, runId)) return conversation;
  const idle = endRun(conversation, { type: 'run.ended', outcome: 'interrupted', time });
  const id = runId ?? unusedRunId(idle);
  return { ...openReply(idle, id, time, parentId), run: defined({ id, startedAt: time }) };
}

export function belongsToRun({ run }: Conversation, { runId }: Stamp): boolean {
  return run !== null && (runId === undefined || runId === run.id);
}

/** Moves the live reply into the history. One that finished with nothing to say is dropped. */
function settleReply(conversation: Conversation, event: EventOf<'run.ended'>): Conversation {
  const { live } = conversation;
  const { outcome, error, time, crashed } = event;
  if (!live) return conversation;
  if (outcome === 'done' && !hasContent(live) && !explainsSilence(live)) {
    return { ...conversation, live: null };
  }
  const parts = settleParts(live.parts, time, crashed);
  const settled = defined({ ...live, parts, outcome, error, endedAt: time });
  return { ...conversation, live: null, messages: [...conversation.messages, settled] };
}

/** A refusal or the token limit is an answer of sorts, even with no content. */
export const explainsSilence = ({ finishReason }: Message): boolean =>
  finishReason === 'refusal' || finishReason === 'length';

export function endRun(conversation: Conversation, event: EventOf<'run.ended'>): Conversation {
  if (!belongsToRun(conversation, event)) return conversation;
  return { ...settleReply(conversation, event), run: null, asks: [] };
}

export function addOutput(conversation: Conversation, event: StampedOutput): Conversation {
  const { live } = conversation;
  if (live) {
    if (!belongsToRun(conversation, event)) return conversation;
    let reply = reduceReply(live, event);
    const id = event.type === 'message.update' && !event.parentCallId && event.messageId;
    if (id && !findMessage(conversation, id)) reply = { ...reply, id };
    return reply === live ? conversation : changed(conversation, { live: reply });
  }
  // A bare stream need not announce its run. After a reply, though, output is a straggler.
  const isLate = event.runId !== undefined || conversation.messages.at(-1)?.role === 'assistant';
  if (isLate) return conversation;
  return addOutput(startRun(conversation, { type: 'run.started', time: event.time }), event);
}

export function addMessage(
  conversation: Conversation,
  event: EventOf<'message.added'>,
): Conversation {
  const { message, time } = event;
  if (findMessage(conversation, message.id)) return conversation;
  const { run, live } = conversation;
  const before = settleReply(conversation, { type: 'run.ended', outcome: 'done', time });
  const [cleared, placed] = placeMessage(before, { createdAt: time, ...defined(message) });
  const added = {
    ...cleared,
    messages: [...cleared.messages, placed],
    queue: cleared.queue.filter(({ id }) => id !== message.id),
  };
  if (!run || !live) return added;
  // The run goes on below the message that cut in, keeping its id if it had said nothing yet.
  const id = findMessage(added, live.id) ? `${run.id}-${countMessages(added)}` : live.id;
  return openReply(added, id, time);
}
