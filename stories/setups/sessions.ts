// Sessions and directories with no backend. Like every file in this folder, it is shown to the
// reader as part of a story's code, so it imports only what the package exports.
import { BehaviorSubject, NEVER } from 'rxjs';
import {
  createEngine,
  createSession,
  type AgentEvent,
  type Capabilities,
  type Conversation,
  type Engine,
  type HostStatus,
  type LiveRunner,
  type Session,
  type SessionDirectory,
  type SessionInfo,
} from '#core';
import { createDirectory, type Archive, type SavedSession } from '#hub/history/index.js';
import { memoryWorkspace, withReview } from '#patch';
import { decode } from '#sources';

const wait = (ms: number): Promise<void> => new Promise((done) => setTimeout(done, ms));

/** Holds an open run where it is, and answers anything else with one sentence. */
const standStill: LiveRunner = async function* ({ trigger, decisions = [] }) {
  yield { type: 'message.update' };
  if (trigger === 'resume' && decisions.length === 0) await new Promise(() => undefined);
  for (const { ask, answer } of decisions) {
    if (ask.callId && answer.approved) yield { type: 'tool.end', callId: ask.callId };
  }
  yield { type: 'message.delta', kind: 'text', delta: 'A real agent would go on from here.' };
};

/** An engine that takes up a conversation, even in the middle of a run. */
export function engineAt(conversation: Conversation, capabilities?: Capabilities): Engine {
  const run = conversation.run && { ...conversation.run, startedAt: Date.now() };
  return createEngine({
    conversation: { ...conversation, run },
    capabilities,
    picksUp: 'all',
    runner: standStill,
  });
}

/** In an application this is `createSession({ runner: httpRunner('/api/chat') })`. */
export function sessionAt(conversation: Conversation, capabilities?: Capabilities): Session {
  return createSession({ host: engineAt(conversation, capabilities) });
}

/** A session whose host is out of reach, so that no command is ever answered. */
export function disconnectedSession(
  conversation: Conversation,
  status: HostStatus,
  unsent?: string,
): Session {
  const session = createSession({
    host: {
      events: new BehaviorSubject<AgentEvent>({ type: 'snapshot', conversation }),
      status: new BehaviorSubject(status),
      diagnostics: NEVER,
      dispatch: () => new Promise(() => undefined),
      close: () => undefined,
    },
  });
  if (unsent) void session.send(unsent);
  return session;
}

/** A session whose agent answers anything with the same events, a word at a time. */
export function scriptedSession(events: readonly AgentEvent[], info?: SessionInfo): Session {
  return createSession({
    info,
    async *runner(_request, { ask }) {
      for (const event of events) {
        await wait(200);
        if (event.type === 'ask.opened') {
          if (!(await ask(event.ask)).approved) return;
        } else if ('delta' in event) {
          for (const delta of event.delta.split(/(?=\s)/)) {
            yield { ...event, delta };
            await wait(30);
          }
        } else {
          yield event;
        }
      }
    },
  });
}

/** A session that shows a captured response, in any format that liveturn reads. */
export function decodedSession(capture: string, info?: SessionInfo): Session {
  const session = createSession({ info, runner: () => decode(new Response(capture)) });
  void session.send('Play the stream that I pasted.');
  return session;
}

/** A session whose agent says which model it was asked to be. */
export function sessionWithModels(info: SessionInfo): Session {
  return createSession({
    info,
    runner: ({ info }) => [{ type: 'message.delta', kind: 'text', delta: `I am ${info.model}.` }],
  });
}

/** A session whose agent leaves a call for the user to answer. */
export function seatingSession(): Session {
  const session = createSession({
    async *runner(_request, { ask }) {
      const call = { callId: 'seat', name: 'pickSeat' };
      yield { type: 'tool.start', ...call };
      yield { type: 'tool.ready', ...call, input: { seats: ['12A', '12C', '14F'] } };
      const { output } = await ask({ id: 'seat', kind: 'tool', ...call });
      yield { type: 'tool.end', ...call, output };
      yield { type: 'message.delta', kind: 'text', delta: `Seat ${output} is yours.` };
    },
  });
  void session.send('Find me a seat');
  return session;
}

/** A session whose agent replies with a patch, which is reviewed against files in memory. */
export function reviewSession(
  files: Record<string, string>,
  prompt: string,
  reply: string,
): Session {
  const runner: LiveRunner = () => [{ type: 'message.delta', kind: 'text', delta: reply }];
  const session = createSession({
    host: withReview(createEngine({ runner }), memoryWorkspace(files)),
  });
  void session.send(prompt);
  return session;
}

const titles = [
  'Where is my order?',
  'Return a pair of boots that turned out too small',
  'Change the delivery address',
  'Gift card balance',
  'A copy of the March invoice',
];

/** An archive in memory, with chats that go back some hours each. */
function sampleArchive(count: number): Archive {
  const chats = new Map<string, SavedSession>();
  for (let at = 0; at < count; at++) {
    const text = titles[at % titles.length] as string;
    chats.set(`chat-${at}`, {
      version: 1,
      title: text,
      updatedAt: Date.now() - at * 7 * 3_600_000,
      activity: at === 1 ? 'waiting' : 'idle',
      messages: [{ id: 'first', role: 'user', parts: [{ type: 'text', id: '0', text }] }],
    });
  }
  return {
    list: async ({ search = '', offset = 0, limit = 100 }) =>
      Array.from(chats, ([id, saved]) => ({ id, updatedAt: 0, ...saved }))
        .filter(({ title }) => title?.toLowerCase().includes(search.toLowerCase()))
        .sort((a, b) => b.updatedAt - a.updatedAt)
        .slice(offset, offset + limit),
    load: async (id) => chats.get(id),
    save: async (id, saved) => void chats.set(id, saved),
    remove: async (id) => void chats.delete(id),
  };
}

/** In an application the archive is `browserArchive(name)` or `httpArchive(url)`. */
export function sampleDirectory(count: number, changes?: Partial<Archive>): SessionDirectory {
  return createDirectory({
    archive: { ...sampleArchive(count), ...changes },
    async *runner() {
      yield { type: 'message.delta', kind: 'text', delta: 'Let me look that up. ' };
      await wait(3000);
      yield { type: 'message.delta', kind: 'text', delta: 'It is on its way.' };
    },
  });
}
