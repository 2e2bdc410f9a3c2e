import { loopAfterRestart, type Conversation, type Message, type SessionSummary } from '#core';

export const activityOf = ({ asks, run }: Conversation): SessionSummary['activity'] =>
  asks.length > 0 ? 'waiting' : run ? 'running' : 'idle';

export function summarise(
  { id, createdAt }: SessionSummary,
  conversation: Conversation,
  updatedAt: number,
): SessionSummary {
  const { title, agent, loop } = conversation.info;
  const queued = conversation.queue.length;
  const isHeld = queued > 0 && conversation.queuePaused && !conversation.run;
  const activity = isHeld ? 'waiting' : activityOf(conversation);
  return {
    id,
    createdAt,
    updatedAt,
    activity,
    ...(title !== undefined && { title }),
    ...(agent !== undefined && { agent }),
    ...(queued > 0 && { queued }),
    ...(loop && { loop }),
  };
}

/** A stored summary as it stands when no host has the session open: nothing in it can be running. */
export function atRest(summary: SessionSummary): SessionSummary {
  const { loop } = summary;
  return {
    ...summary,
    activity: summary.queued ? 'waiting' : 'idle',
    ...(loop && { loop: loopAfterRestart(loop) }),
  };
}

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
