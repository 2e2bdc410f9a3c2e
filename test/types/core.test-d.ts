import { expectTypeOf } from 'expect-type';
import {
  createSession,
  paced,
  reduceConversation,
  toConversation,
  type AgentEvent,
  type Conversation,
  type EventOf,
  type Host,
  type Message,
  type Part,
  type Runner,
  type Session,
  type SessionState,
  type ToolPart,
} from 'liveturn';
import { from, map, of, type Observable } from 'rxjs';

declare const runner: Runner;
declare const host: Host;
declare const events: Observable<AgentEvent>;
declare const saved: Message[];
declare const part: Part;

// A session is an RxJS source.
const session = createSession({ runner });
expectTypeOf(session).toExtend<Session>();
expectTypeOf(from(session)).toEqualTypeOf<Observable<SessionState>>();
expectTypeOf(session.state$).toEqualTypeOf<Observable<SessionState>>();
expectTypeOf(createSession({ host }).state$).toEqualTypeOf<Observable<SessionState>>();
expectTypeOf(session.events).toEqualTypeOf<Observable<AgentEvent>>();
expectTypeOf(session.send('Hello')).resolves.toBeBoolean();
// @ts-expect-error It needs a runner or a host.
createSession({});
// @ts-expect-error A prompt has text.
void session.send({ files: [] });
// @ts-expect-error There is no such command.
void session.dispatch({ type: 'explode' });
// @ts-expect-error Only the reducer changes the state.
session.state.conversation.messages.push(...saved);

// The operators keep their types through a pipe.
const conversations = events.pipe(toConversation(saved), paced({ throttle: 100 }));
expectTypeOf(conversations).toEqualTypeOf<Observable<Conversation>>();
const counts = conversations.pipe(
  map(({ messages }) => messages.length),
  paced(),
);
expectTypeOf(counts).toEqualTypeOf<Observable<number>>();
expectTypeOf(reduceConversation).returns.toEqualTypeOf<Conversation>();
// @ts-expect-error The throttle is in milliseconds.
paced({ throttle: '1s' });
// @ts-expect-error Text is not an event.
of('Hello').pipe(toConversation());

// A runner's events are checked where they are written, and `type` narrows events and parts.
createSession({
  async *runner({ messages }, { signal }) {
    expectTypeOf(messages).toEqualTypeOf<readonly Message[]>();
    expectTypeOf(signal).toEqualTypeOf<AbortSignal>();
    yield { type: 'message.delta', kind: 'text', delta: 'Hello' };
  },
});
// @ts-expect-error A tool's event names its call.
createSession({ runner: () => of({ type: 'tool.start', name: 'search' } as const) });
expectTypeOf<EventOf<'message.delta'>['delta']>().toBeString();
if (part.type === 'tool') expectTypeOf(part).toEqualTypeOf<ToolPart>();

// A runner that is written in place can count on steering, and a context written by hand needs none.
createSession({
  async *runner(_request, context) {
    for (const { text } of context.takeSteering()) yield { type: 'notice', text };
  },
});
declare const handWritten: Omit<Parameters<Runner>[1], 'takeSteering' | 'takeState'>;
runner({} as Parameters<Runner>[0], handWritten);
