import {
  BehaviorSubject,
  NEVER,
  concat,
  concatMap,
  defer,
  from,
  map,
  timer,
  type Observable,
} from 'rxjs';
import {
  CommandError,
  createSession,
  emptyConversation,
  reduceConversation,
  type AgentEvent,
  type Conversation,
  type Host,
  type HostStatus,
  type Message,
  type NewMessage,
  type Runner,
  type Session,
} from '#core';
import { approval, info } from './samples.js';
import { say, stamp, type Step } from './script.js';
import { closing, testing, untilApproval } from './turns.js';

export const conversationAfter = (events: readonly AgentEvent[]): Conversation =>
  events.reduce(reduceConversation, { ...emptyConversation, info });

/** The reply at the end of some steps, live or not. */
export function replyAfter(steps: readonly Step[]): Message | undefined {
  const { live, messages } = conversationAfter(stamp(steps));
  return live ?? messages.at(-1);
}

/** A host that shows whatever it is given, and refuses every command. */
export function recordedHost(
  status: Partial<HostStatus> = {},
): Host & { events: BehaviorSubject<AgentEvent> } {
  const capabilities = { stop: true, queue: true, branches: true, attachments: true };
  return {
    events: new BehaviorSubject<AgentEvent>({
      type: 'snapshot',
      conversation: conversationAfter([]),
    }),
    status: new BehaviorSubject<HostStatus>({ connection: 'online', capabilities, ...status }),
    diagnostics: NEVER,
    dispatch: () => Promise.reject(new CommandError('unsupported', 'This is a recording.')),
    close: () => undefined,
  };
}

/** A session that stands still at the end of some steps. */
export function sessionAfter(steps: readonly Step[], status?: Partial<HostStatus>): Session {
  const host = recordedHost(status);
  host.events.next({ type: 'snapshot', conversation: conversationAfter(stamp(steps)) });
  return createSession({ host });
}

const play = (steps: readonly Step[]): Observable<AgentEvent> =>
  from(steps).pipe(concatMap(([wait, event]) => timer(wait).pipe(map(() => event))));

const scriptedRunner: Runner = (_request, { ask }) =>
  concat(
    timer(900).pipe(concatMap(() => play(untilApproval.slice(0, -1)))),
    defer(() => ask(approval)).pipe(
      concatMap(({ approved }) =>
        play(approved ? [...testing, ...closing] : say('Then I leave the tests to you.')),
      ),
    ),
  );

/** A real session, whose agent answers anything with the same scripted turn. */
export const liveSession = (messages?: readonly NewMessage[]): Session =>
  createSession({ runner: scriptedRunner, info, messages });
