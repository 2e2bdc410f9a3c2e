import { describe, it } from 'node:test';
import { expect } from 'chai';
import { firstValueFrom } from 'rxjs';
import { emptyConversation } from '#core';
import { temporaryFolder } from '../../../../test/support/loopback.js';
import { refusal, until } from '../../../../test/support/until.js';
import { chatWith, partsOf, textOf } from '#agent/testing/chat.js';
import { acpBridge } from './bridge.js';
import { agentCommand } from './testing/command.js';

function bridged(
  test,
  command = agentCommand(),
  conversation = emptyConversation,
  notes = new Map(),
) {
  const store = {
    readNote: async (key) => notes.get(key),
    writeNote: async (key, text) => void notes.set(key, text),
  };
  const bridge = acpBridge(command, temporaryFolder(), store);
  test.after(bridge.close);
  const chat = chatWith(bridge.createEngine({ id: 's', conversation }));
  const { engine } = chat;
  return {
    ...chat,
    offered: () => until(() => engine.conversation.info.models),
    mode: () => engine.conversation.info.settings[0].value,
    chooseMode: (value) => engine.dispatch({ type: 'setting.choose', settingId: 'mode', value }),
    chooseModel: (model) => engine.dispatch({ type: 'session.update', info: { model } }),
    /** The same session in a new daemon. */
    restarted: (flags) => bridged(test, agentCommand(flags), engine.conversation, notes),
  };
}

describe('an ACP agent', { concurrency: 2 }, () => {
  it('shows its commands, thinking, plan and diff, and gets its own option back', async (test) => {
    const { engine, start, answer, reply } = bridged(test);
    await until(() => engine.conversation.info.commands?.[0].name === 'review');
    expect((await firstValueFrom(engine.status)).capabilities.fileTypes).to.deep.equal(['text/*']);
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

  it('takes choices before the prompt that follows them, and gets them again after a crash', async (test) => {
    const { engine, offered, chooseMode, chooseModel, send } = bridged(test);
    await offered();
    const choices = [chooseModel('large'), chooseMode('plan')];
    expect(textOf(await send('which'))).to.equal('large plan');
    await Promise.all(choices);
    await send('crash');
    expect(textOf(await send('which'))).to.equal('large plan');
    expect(engine.conversation.info.model).to.equal('large');
  });

  it('says why it refuses a choice, also one that it took before a restart', async (test) => {
    const first = bridged(test, agentCommand('--loads --trusted'));
    await first.offered();
    await first.chooseModel('large');
    await first.chooseMode('anything');
    await first.send('hello');

    const { send, chooseMode, mode } = first.restarted('--loads');
    const reply = await send('which', { id: 'later' });
    const reason = 'The agent refused: This folder is not trusted.';
    expect([textOf(reply), ...partsOf(reply, 'notice').map(({ text }) => text)]).to.deep.equal([
      'large ask',
      `Mode is ask instead of anything. ${reason}`,
    ]);
    expect([(await refusal(chooseMode('anything'))).message, mode()]).to.eql([reason, 'ask']);
  });

  it('keeps the session and its choices through a spell of being logged out', async (test) => {
    const first = bridged(test, agentCommand('--loads'));
    await first.chooseMode('plan');
    await first.send('hello');
    const loggedOut = first.restarted('--loads --logged-out');
    expect((await refusal(loggedOut.chooseMode('ask'))).message).to.include('log in');
    const { send, mode } = loggedOut.restarted('--loads');
    expect([textOf(await send('hello', { id: 'later' })), mode()]).to.deep.equal([
      'Loaded: hello',
      'plan',
    ]);
  });

  it('shows what a silent command changed, and not a failure', async (test) => {
    const { send, mode } = bridged(test);
    const { outcome, parts } = await send('/plan');
    expect([outcome, parts[0].text, mode()]).to.deep.equal(['done', 'Mode: plan.', 'plan']);
  });

  it('names a command that is missing, each time', async (test) => {
    const { send } = bridged(test, 'no-such-agent-here --acp');
    for (const text of ['one', 'two'])
      expect((await send(text)).error!.message).to.include('not found: no-such-agent-here');
  });
});
