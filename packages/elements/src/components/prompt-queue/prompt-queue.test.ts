import { sendKeys } from '@web/test-runner-commands';
import { expect } from 'chai';
import { key, remoteChat, runningChat, text } from '../../testing/chat.js';
import { buttons, painted, press, until } from '../../testing/dom.js';
import { isOnScreen } from '../../testing/on-screen.js';

describe('prompt-queue', () => {
  for (const [close, sent] of Object.entries({ Enter: 'Old, new', Escape: 'Old' })) {
    it(`holds a prompt while its editor is open, and sends it after ${close}`, async () => {
      const { chat, session, emit, finish, prompts } = await runningChat();
      await session.send('Old');
      await until(() => isOnScreen('Old'));
      await press(chat, 'Edit queued');
      await emit(text('Done'));
      await finish();
      await sendKeys({ type: ', new' });
      expect([prompts(), isOnScreen('Waiting for an edit.')]).to.deep.equal([['Go'], true]);
      await key(close);
      expect(prompts()).to.deep.equal(['Go', sent]);
    });
  }

  it('shows all that is sent while offline as waiting, and not as sent', async () => {
    const { status, session, messages } = await remoteChat();
    status.next({ connection: 'offline', capabilities: {} });
    for (const prompt of ['First', 'Second']) void session.send(prompt);
    await until(() => isOnScreen('Sends when the connection is back.'));
    expect(['First', 'Second', 'thinking…'].map((words) => isOnScreen(words))).to.deep.equal([
      true,
      true,
      false,
    ]);
    expect(messages()).to.be.empty;
  });

  it('offers to send now only where the agent can be steered, and shows where it was taken', async () => {
    const { chat, session, runs, emit, messages } = await runningChat();
    await emit(text('Before'));
    await session.send('Shorter');
    await until(() => isOnScreen('Shorter'));
    expect(buttons(chat, 'Send now')).to.have.length(0);
    runs[0]!.context.takeSteering!();
    await painted();
    await press(chat, 'Send now');
    expect(isOnScreen('At the next step')).to.equal(true);
    runs[0]!.context.takeSteering!();
    await emit(text('After'));
    await until(() => messages().join() === 'Go,Before,Shorter,After');
    expect(isOnScreen('At the next step')).to.equal(false);
  });
});
