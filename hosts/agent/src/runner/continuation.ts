// Lets a run go on from a reply that failed or reached a limit. The new run has no prompt: its reply
// follows the unfinished one, and the model is shown the two as one.
import type { AgentEvent, Message } from '#core';

/** Tells views that `resume` goes on from this reply, with all that it has done. */
export const resumableMark: AgentEvent = {
  type: 'message.update',
  native: { liveturn: { resumable: true } },
};

export const isResumable = ({ native }: Message): boolean => native?.liveturn?.resumable === true;

const goOn: Message = {
  id: 'go-on',
  parentId: null,
  role: 'user',
  parts: [
    {
      type: 'text',
      id: '0',
      text: '<system-note>\nYour reply was cut short. Go on from there, and do not repeat what is done.\n</system-note>',
    },
  ],
};

/** A model answers a tool's result, but not its own words. */
function endsInWords({ parts }: Message): boolean {
  const last = parts.findLast(
    (part) => part.type === 'tool' || (part.type === 'text' && part.text),
  );
  return !!last && (last.type !== 'tool' || !!last.providerExecuted);
}

/** Joins each unfinished reply to the one that goes on from it, or puts a word to go on between them. */
export function withRepliesJoined(messages: readonly Message[]): Message[] {
  const joined: Message[] = [];
  let isGoingOn = false;
  for (const message of messages) {
    const before = joined.at(-1);
    isGoingOn = message.role === 'assistant' && !!before && (isGoingOn || isResumable(before));
    if (!before || !isGoingOn) joined.push(message);
    else if (endsInWords(before)) joined.push(goOn, message);
    else joined[joined.length - 1] = { ...message, parts: [...before.parts, ...message.parts] };
  }
  return joined;
}
