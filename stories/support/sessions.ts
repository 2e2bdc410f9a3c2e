// The sessions of the stories, from scripts of steps.
import {
  emptyConversation,
  reduceConversation,
  type AgentEvent,
  type Conversation,
  type HostStatus,
  type Message,
  type Session,
} from '#core';
import { made } from '../code/origins.js';
import { disconnectedSession, scriptedSession, sessionAt } from '../setups/sessions.js';
import { info } from './samples.js';
import { stamp, type Step } from './script.js';
import { closing, testing, untilApproval } from './turns.js';

export const conversationAfter = (events: readonly AgentEvent[]): Conversation =>
  events.reduce(reduceConversation, { ...emptyConversation, info });

/** The reply at the end of some steps, live or not. */
export function replyAfter(steps: readonly Step[]): Message | undefined {
  const { live, messages } = conversationAfter(stamp(steps));
  return live ?? messages.at(-1);
}

/** A real session that stands still at the end of some steps, until the user acts. */
export function sessionAfter(
  steps: readonly Step[],
  status: Partial<HostStatus> = {},
  unsent?: string,
): Session {
  const conversation = conversationAfter(stamp(steps));
  const { connection = 'online' } = status;
  if (connection === 'online') return made(sessionAt, conversation, status.capabilities);
  const capabilities = { stop: true, queue: true, branches: true, attachments: true };
  return made(disconnectedSession, conversation, { connection, capabilities, ...status }, unsent);
}

/** The events with each stretch of deltas joined, which is short enough to show as code. */
function joined(steps: readonly Step[]): AgentEvent[] {
  const events: AgentEvent[] = [];
  for (const [, event] of steps) {
    const last = events.at(-1);
    const isMore =
      last &&
      'delta' in last &&
      'delta' in event &&
      JSON.stringify({ ...last, delta: '' }) === JSON.stringify({ ...event, delta: '' });
    if (isMore) events.splice(-1, 1, { ...last, delta: last.delta + event.delta });
    else events.push(event);
  }
  return events;
}

/** A real session, whose agent answers anything with the same scripted turn. */
export const liveSession = (): Session =>
  made(scriptedSession, joined([...untilApproval, ...testing, ...closing]), info);
