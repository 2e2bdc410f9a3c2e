import { expect } from 'chai';
import { html } from 'lit';
import { runningChat, text } from '../../testing/chat.js';
import { mount, one, textOf, until } from '../../testing/dom.js';

describe('turn-status', () => {
  it('goes from "thinking…" to the model, and shows totals only at the end', async () => {
    const { chat, send, emit, finish } = await runningChat();
    const status = () => textOf(one(chat, 'turn-status')).replace(/ \d+s$/, '');
    await emit(
      { type: 'message.start', model: 'small' },
      { type: 'usage', inputTokens: 1500, outputTokens: 20 },
    );
    expect(status()).to.equal('thinking…');
    await emit(text('Hi'));
    expect(status()).to.equal('small');
    await finish();
    expect(status()).to.equal('small 1.5K in · 20 out');
    await send('More');
    expect(status()).to.equal('thinking…');
    await emit(text('Hi'), {
      type: 'usage',
      outputTokens: 5,
      cost: { amount: 0.00123, currency: 'USD' },
    });
    await finish();
    expect(status()).to.contain('1.5K in · 25 out · $0.0012');
  });

  it('turns a frame every 80 ms, and counts the time', async () => {
    const status = await mount(
      html`<turn-status phase="streaming" .startedAt=${Date.now() - 64_800}></turn-status>`,
    );
    const { animationDuration, animationTimingFunction } = getComputedStyle(
      one(status, '[part=spinner]'),
      '::before',
    );
    expect([animationDuration, animationTimingFunction]).to.deep.equal(['0.8s', 'steps(10)']);
    const first = textOf(status);
    expect(first).to.match(/^1m \d+s$/);
    await until(() => textOf(status) !== first);
  });

  it('takes a currency that Intl does not know', async () => {
    const usage = { cost: { amount: 12, currency: 'credits' } };
    expect(textOf(await mount(html`<turn-status .usage=${usage}></turn-status>`))).to.equal(
      '12 credits',
    );
  });
});
