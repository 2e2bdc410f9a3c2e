import { loopAfterRestart, type Conversation, type Message, type SessionSummary } from '#core';

/** One that a tool proposed has an ask open too, and is dropped when its run ends. */
const hasPendingPatch = ({ patches }: Conversation): boolean =>
  patches.some(({ status, callId, writing }) => status === 'pending' && !callId && !writing);

/** A session waits for an answer, for a patch to be reviewed, or for its queue to be let go. */
export function activityOf(conversation: Conversation): SessionSummary['activity'] {
  const { asks, run, queue, queuePaused } = conversation;
  const isQueueStuck = !run && queue[0] && (queuePaused || queue[0].held);
  if (asks.length > 0 || isQueueStuck || hasPendingPatch(conversation)) return 'waiting';
  return run ? 'running' : 'idle';
}

export function summarise(
  { id, createdAt }: SessionSummary,
  conversation: Conversation,
  updatedAt: number,
): SessionSummary {
  const { title, agent, loop } = conversation.info;
  const queued = conversation.queue.length;
  return {
    id,
    createdAt,
    updatedAt,
    activity: activityOf(conversation),
    ...(title !== undefined && { title }),
    ...(agent !== undefined && { agent }),
    ...(queued > 0 && { queued }),
    ...(hasPendingPatch(conversation) && { hasPendingPatch: true }),
    ...(loop && { loop }),
  };
}

/** A stored summary as it stands when no host has the session open: nothing in it can be running. */
export function atRest(summary: SessionSummary): SessionSummary {
  const { loop } = summary;
  return {
    ...summary,
    activity: summary.queued || summary.hasPendingPatch ? 'waiting' : 'idle',
    ...(loop && { loop: loopAfterRestart(loop) }),
  };
}

/** Whether a stored session needs the user, either at rest or with a host that has it open. */
export const mayBeWaiting = (stored: SessionSummary): boolean =>
  stored.activity === 'waiting' || atRest(stored).activity === 'waiting';

const titleLength = 60;

/** The start of the first prompt, cut between characters as a reader sees them. */
export function titleFrom({ parts }: Pick<Message, 'parts'>): string | undefined {
  const text = parts.find((part) => part.type === 'text') as { text: string } | undefined;
  const file = parts.find((part) => part.type === 'file');
  const line = (text?.text.trim() || file?.name)?.slice(0, 1000).replace(/\s+/g, ' ');
  if (!line) return undefined;
  const characters = Array.from(new Intl.Segmenter().segment(line), ({ segment }) => segment);
  if (characters.length <= titleLength) return line;
  return `${characters
    .slice(0, titleLength - 1)
    .join('')
    .trimEnd()}…`;
}
