// A session of the reference agent on a strict provider, as the tests of this folder drive it.
import { createRoster, providerModels } from '#agent';
import { chatWith, partsOf } from '#agent/testing/chat.js';
import { emptyConversation } from '#core';
import { memoryWorkspace } from '#patch';
import { startProvider, type Turn } from '../support/strict-provider.js';

export { partsOf, textOf } from '#agent/testing/chat.js';

export const call = (name: string, input = {}): Turn => ({
  thinking: `I need ${name}.`,
  calls: [{ name, input }],
});
export const tool = (name, run, more = {}) => ({
  name,
  description: name,
  parameters: { type: 'object' },
  run,
  ...more,
});
export const noticesOf = (reply, topic: string) =>
  partsOf(reply, 'notice').filter((part) => part.topic === topic);

/** `client` goes to the model client, and the other options to the roster. */
export async function openSession(
  test,
  dialect,
  turns: Turn[] = [],
  {
    files = { 'notes.txt': 'alpha\n' },
    client = {},
    conversation = emptyConversation,
    ...options
  } = {},
) {
  const server = await startProvider(dialect, ...turns);
  const notes = new Map();
  const workspace = memoryWorkspace(files);
  const store = {
    readNote: async (key) => notes.get(key),
    writeNote: async (key, text) => void notes.set(key, text),
  };
  async function start(conversation) {
    const model = providerModels({ ...server.options, ...client });
    const roster = createRoster({
      store,
      workspace: 'here',
      openPlace: () => ({ workspace }),
      model,
      models: model.list,
      ...options,
    });
    return { roster, ...chatWith(await roster.createEngine({ id: 's', conversation })) };
  }
  const session = {
    server,
    workspace,
    ...(await start(conversation)),
    update: (info) => session.engine.dispatch({ type: 'session.update', info }),
    /** A new host, which knows only what was stored. */
    async restart() {
      session.engine.close();
      Object.assign(session, await start(JSON.parse(JSON.stringify(session.engine.conversation))));
    },
  };
  test.after(() => (session.engine.close(), server.close()));
  return session;
}
