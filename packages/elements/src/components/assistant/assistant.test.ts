import { expect } from 'chai';
import { call, openChat, result, text, thought } from '../../testing/chat.js';
import { all, one, painted, press, textOf, until } from '../../testing/dom.js';
import { isOnScreen } from '../../testing/on-screen.js';

async function customerChat(properties = {}) {
  const info = {
    model: 'big-model',
    models: [{ id: 'big-model' }],
    context: { used: 5, size: 10 },
  };
  const view = await openChat({ info });
  const participants = { assistant: { name: 'Trail Shop' } };
  Object.assign(view.chat, { variant: 'assistant', participants, ...properties });
  await until(() => isOnScreen('How can we help?'));
  return view;
}

describe('the assistant variant', () => {
  it('greets, and shows dots until the reply to a suggestion begins', async () => {
    const { chat, prompts, emit } = await customerChat({
      greeting: 'Hello.',
      suggestions: ['Returns'],
    });
    expect(textOf(chat)).to.equal('T Trail Shop AI assistant T How can we help? Hello. Returns');
    await press(chat, 'Returns');
    await emit(thought('Hmm.'));
    expect([prompts(), one(chat, '[part=typing]').offsetHeight > 0]).to.deep.equal([
      ['Returns'],
      true,
    ]);
    await emit(text('Sure.'));
    expect([isOnScreen('Sure.'), all(chat, '[part=typing]')]).to.deep.equal([true, []]);
  });

  it('shows a tool as a line and a failure as a sentence, with nothing technical', async () => {
    const view = (container, { output }) => void (container.textContent = output && 'A card');
    const { chat, send, emit, finish, messages, runs } = await customerChat({
      renderers: { tools: { findOrder: view } },
    });
    await send('Go');
    await emit(
      thought('technical'),
      ...call('a', 'findOrder', { query: 'technical' }),
      result('a', '{"technical":1}'),
      ...call('b', 'check_stock'),
      { type: 'tool.end', callId: 'b', error: 'technical' },
      { type: 'notice', topic: 'retry', text: 'technical' },
      { type: 'usage', inputTokens: 1234 },
    );
    await finish(new Error('technical'));
    expect(messages()[1]).to.equal(
      'T Trail Shop Find order A card Check stock Did not work Sorry, something went wrong. Retry',
    );
    const everything = all(chat, '*').map((element) => element.textContent);
    expect(everything.join()).not.to.match(/technical|big-model|1\.2K|50%/);
    await press(chat, 'Retry');
    expect(runs).to.have.length(2);
  });

  it('asks for approval in words, and leaves out nothing of what is asked', async () => {
    const { chat, send, emit, runs } = await customerChat();
    await send('Go');
    await emit(
      ...call('a', 'startReturn', { orderId: 1042, items: [{ sku: 'A\u202eB', worn: false }] }),
    );
    const answer = runs[0].context.ask({ id: 'ask', kind: 'approval', callId: 'a' });
    await until(() => isOnScreen('1042'));
    expect(textOf(one(chat, 'approval-card'))).to.equal(
      'Allow “Start return”? Order id 1042 Items Sku A\\u202eB Worn No Allow Reject',
    );
    await press(chat, 'Allow');
    expect((await answer).approved).to.equal(true);
  });
});

describe('participants', () => {
  it('name each message in the default variant, and a broken avatar leaves an initial', async () => {
    const { chat, send } = await openChat();
    chat.participants = { user: { name: 'Buyer', avatar: 'data:image/png,' } };
    await send('Go');
    await until(() => isOnScreen('Buyer') && one(chat, '.avatar img').hidden);
    await painted();
    expect(isOnScreen('B', one(chat, '.avatar'))).to.equal(true);
    expect(all(chat, 'article').map(({ ariaLabel }) => ariaLabel)).to.deep.equal([
      'Buyer',
      'Assistant',
    ]);
  });
});
