// An ACP agent on the official SDK. Each prompt names what it should do.
import { Readable, Writable } from 'node:stream';
import * as acp from '@agentclientprotocol/sdk';

const flags = process.argv.slice(2);
const loaded = new Set();
const cancels = new Map();
const text = (words) => ({ type: 'text', text: words });
const updater = (client, sessionId) => (sessionUpdate, fields) =>
  client.notify('session/update', { sessionId, update: { sessionUpdate, ...fields } });

// Like the real agents, it forgets its choices when it ends, and may refuse a mode that it lists.
const chosen = { model: 'small', mode: 'ask' };
const modes = ['ask', 'plan', 'anything'];
const offer = () => ({
  modes: { currentModeId: chosen.mode, availableModes: modes.map((id) => ({ id, name: id })) },
  configOptions: [
    {
      id: 'model',
      name: 'Model',
      type: 'select',
      category: 'model',
      currentValue: chosen.model,
      options: ['small', 'large'].map((value) => ({ value, name: value })),
    },
  ],
});

async function work(client, sessionId) {
  const update = updater(client, sessionId);
  await update('agent_thought_chunk', { content: text('Weighing it up') });
  await update('plan', {
    entries: [{ content: 'Change the greeting', priority: 'high', status: 'in_progress' }],
  });
  const content = [{ type: 'diff', path: 'hello.txt', oldText: 'hello\n', newText: 'goodbye\n' }];
  await update('tool_call', {
    toolCallId: 'edit',
    title: 'Edit hello.txt',
    kind: 'edit',
    status: 'pending',
    content,
  });
  const { outcome } = await client.request('session/request_permission', {
    sessionId,
    toolCall: { toolCallId: 'edit' },
    options: [
      { optionId: 'once', name: 'Just this once', kind: 'allow_once' },
      { optionId: 'always', name: 'Always in this folder', kind: 'allow_always' },
      { optionId: 'no', name: 'Leave it', kind: 'reject_once' },
    ],
  });
  if (outcome.outcome === 'cancelled') return 'cancelled';
  await update('tool_call_update', { toolCallId: 'edit', status: 'completed' });
  await update('agent_message_chunk', { content: text(`You chose ${outcome.optionId}.`) });
  return 'end_turn';
}

acp
  .agent({ name: 'test-agent' })
  .onRequest('initialize', () => ({
    protocolVersion: acp.PROTOCOL_VERSION,
    agentInfo: { name: 'test-agent', version: '1' },
    agentCapabilities: { loadSession: flags.includes('--loads') },
    authMethods: [{ id: 'cli', name: 'Log in', description: 'Run test-agent login' }],
  }))
  .onRequest('session/new', async ({ client }) => {
    if (flags.includes('--logged-out')) throw acp.RequestError.authRequired();
    const sessionId = crypto.randomUUID();
    const availableCommands = [{ name: 'review', description: 'Review the changes' }];
    await updater(client, sessionId)('available_commands_update', { availableCommands });
    return { sessionId, ...offer() };
  })
  .onRequest('session/load', async ({ client, params: { sessionId } }) => {
    if (flags.includes('--logged-out')) throw acp.RequestError.authRequired();
    loaded.add(sessionId);
    await updater(client, sessionId)('agent_message_chunk', { content: text('REPLAYED') });
    return offer();
  })
  .onRequest('session/set_mode', ({ params: { modeId } }) => {
    if (modeId === 'anything' && !flags.includes('--trusted'))
      throw acp.RequestError.internalError({ details: 'This folder is not trusted.' });
    chosen.mode = modeId;
    return {};
  })
  .onRequest('session/set_config_option', ({ params: { configId, value } }) => {
    chosen[configId] = value;
    return { configOptions: offer().configOptions };
  })
  .onNotification('session/cancel', ({ params }) => cancels.get(params.sessionId)?.())
  .onRequest('session/prompt', async ({ client, params: { sessionId, prompt } }) => {
    const say = (words) =>
      updater(client, sessionId)('agent_message_chunk', { content: text(words) });
    const asked = prompt.map((block) => block.text).join(' | ');
    if (asked === 'work') return { stopReason: await work(client, sessionId) };
    if (asked === '/plan') {
      chosen.mode = 'plan';
      await updater(client, sessionId)('current_mode_update', { currentModeId: 'plan' });
      return { stopReason: 'end_turn' };
    }
    if (asked === 'which') {
      await say(`${chosen.model} ${chosen.mode}`);
      return { stopReason: 'end_turn' };
    }
    const cancelled = new Promise((resolve) => cancels.set(sessionId, resolve));
    await say(`${loaded.has(sessionId) ? 'Loaded' : 'New'}: ${asked}`);
    if (asked === 'crash')
      await new Promise(() =>
        process.stderr.write('panic: out of cheese\n', () => process.exit(3)),
      );
    if (asked !== 'wait') return { stopReason: 'end_turn' };
    await cancelled;
    await say('LATE');
    return { stopReason: 'cancelled' };
  })
  .connect(acp.ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
