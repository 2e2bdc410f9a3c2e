import { describe, it } from 'node:test';
import { expect } from 'chai';
import { emptyConversation } from '#core';
import { temporaryFolder } from '../../../../test/support/loopback.js';
import { until } from '../../../../test/support/until.js';
import { chatWith, partsOf, textOf } from '#agent/testing/chat.js';
import { acpBridge } from './bridge.js';
import { agentCommand } from './testing/command.js';

function bridged(test, command = agentCommand()) {
  const notes = new Map();
  const store = {
    readNote: async (key) => notes.get(key),
    writeNote: async (key, text) => void notes.set(key, text),
  };
  const bridge = acpBridge(command, temporaryFolder(), store);
  test.after(bridge.close);
  return chatWith(bridge.createEngine({ id: 's', conversation: emptyConversation }));
}

describe('an ACP agent', { concurrency: 2 }, () => {
  it('shows its commands, thinking, plan and diff, and gets its own option back', async (test) => {
    const { engine, start, answer, reply } = bridged(test);
    await until(() => engine.conversation.info.commands?.[0].name === 'review');
    await start('work');
    expect((await answer({ optionId: 'always' })).options!.map(({ label }) => label)).to.include(
      'Always in this folder',
    );
    const message = await reply();
    expect(message.parts.map(({ type }) => type).filter((type) => type !== 'step')).to.deep.equal([
      'thinking',
      'plan',
      'tool',
      'text',
    ]);
    expect(partsOf(message, 'tool')[0]).to.deep.include({
      state: 'done',
      diffs: [{ path: 'hello.txt', before: 'hello\n', after: 'goodbye\n' }],
    });
    expect(textOf(message)).to.equal('You chose always.');
  });

  it('is cancelled by Stop, also at an approval, and its last words land in no other run', async (test) => {
    const { engine, start, stop, reply } = bridged(test);
    for (const text of ['wait', 'work']) await start(text);
    await start('next', {
      files: [
        { url: `data:text/plain;base64,${btoa('notes')}`, mediaType: 'text/plain', name: 'a.txt' },
      ],
    });
    await until(() => textOf(engine.conversation.live));
    await stop();
    await until(() => engine.conversation.asks.length);
    await stop();
    await reply();
    const replies = engine.conversation.messages.filter(({ role }) => role === 'assistant');
    expect(replies.map(textOf)).to.deep.equal([
      'New: wait',
      '',
      'New: Attached file a.txt:\n\nnotes | next',
    ]);
  });

  it('reports a crash with the end of its stderr, and is started again with its session loaded', async (test) => {
    const { send } = bridged(test, agentCommand('--loads'));
    const crashed = await send('crash');
    expect(crashed.error!.message).to.include('code 3').and.include('out of cheese');
    expect(textOf(crashed)).to.equal('New: crash');
    expect(textOf(await send('hello'))).to.equal('Loaded: hello');
  });

  it('says so when it has forgotten the session', async (test) => {
    const { send } = bridged(test);
    await send('crash');
    expect(partsOf(await send('hello'), 'notice')[0].text).to.include(
      'does not know the earlier messages',
    );
  });

  it('says how to log in', async (test) => {
    expect((await bridged(test, agentCommand('--logged-out')).send('hello')).error!.message)
      .to.include('log in')
      .and.include('Run test-agent login');
  });

  it('names a command that is missing, each time', async (test) => {
    const { send } = bridged(test, 'no-such-agent-here --acp');
    for (const text of ['one', 'two'])
      expect((await send(text)).error!.message).to.include('not found: no-such-agent-here');
  });
});
