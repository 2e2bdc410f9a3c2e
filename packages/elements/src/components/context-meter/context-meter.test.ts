import { expect } from 'chai';
import { html } from 'lit';
import { runningChat } from '../../testing/chat.js';
import { mount, one, textOf, until } from '../../testing/dom.js';
import { isOnScreen } from '../../testing/on-screen.js';

describe('context-meter', () => {
  it('shows in the composer during a run, and follows the host', async () => {
    const { chat, emit } = await runningChat();
    await emit({ type: 'session.updated', info: { context: { used: 50_000, size: 200_000 } } });
    const meter = await until(() => one(chat, '[role=meter]'));
    const calm = getComputedStyle(meter).color;
    expect([isOnScreen('25%', meter), meter.ariaValueText]).to.deep.equal([
      true,
      '50K of 200K tokens',
    ]);
    await emit({ type: 'session.updated', info: { context: { used: 170_000, size: 200_000 } } });
    await until(() => textOf(meter) === '85%');
    expect(getComputedStyle(meter).color).to.not.equal(calm);
  });

  it('stops at full, and draws nothing without a size', async () => {
    const over = await mount(html`<context-meter used="12" size="10"></context-meter>`);
    const unknown = await mount(html`<context-meter used="12" size="0"></context-meter>`);
    expect([over, unknown].map(textOf)).to.deep.equal(['100%', '']);
  });
});
