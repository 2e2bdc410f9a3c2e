import { expect } from 'chai';
import { runningChat, text } from '../../testing/chat.js';
import { buttons, painted, press, until } from '../../testing/dom.js';
import { isOnScreen } from '../../testing/on-screen.js';

describe('prompt-queue', () => {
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
