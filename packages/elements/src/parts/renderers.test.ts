import { expect } from 'chai';
import { call, result, runningChat, text } from '../testing/chat.js';
import { one, painted, textOf } from '../testing/dom.js';

describe('custom renderers', () => {
  const realError = console.error;
  afterEach(() => (console.error = realError));

  it("mount in the page's own DOM, update, and are disposed of", async () => {
    const { chat, emit } = await runningChat();
    const log: string[] = [];
    const weather = (container, { state }) => {
      container.textContent = 'Sunny';
      log.push(`mount ${state}`);
      return {
        update: (tool) => log.push(`update ${tool.state}`),
        dispose: () => log.push('dispose'),
      };
    };
    chat.renderers = { tools: { weather } };
    await emit(text('Let me see.'));
    await emit(...call('a', 'weather'));
    await emit(result('a'));
    await emit(text('Unrelated'));
    expect(chat.textContent).to.equal('Sunny');
    expect(textOf(one(chat, 'tool-row'))).to.match(/^Weather .*Sunny$/);
    chat.remove();
    await painted();
    expect(log).to.deep.equal(['mount running', 'update done', 'dispose']);
    expect(chat.children).to.have.length(0);
  });

  it('draw data and the calls of sub-agents, and are made anew if they cannot update', async () => {
    const { chat, emit } = await runningChat();
    const show = (container, { data, name }) => void container.append(`[${data ?? name}]`);
    chat.renderers = { tools: { inner: show }, data: { score: show } };
    await emit(
      ...call('a', 'agent'),
      ...call('b', 'inner').map((event) => ({ ...event, parentCallId: 'a' })),
    );
    for (const data of [1, 2]) await emit({ type: 'custom', name: 'score', key: 'k', data });
    expect(textOf(one(chat, '.assistant'))).to.equal('Agent Inner [inner] [2]');
  });

  it('harm only themselves when they throw, and are not found by an inherited name', async () => {
    const reported = [];
    console.error = (_, error) => reported.push(error.message);
    const { chat, emit } = await runningChat();
    const broken = () => {
      throw new Error('Broken');
    };
    chat.renderers = { tools: { broken } };
    await emit(
      ...call('a', 'broken'),
      { type: 'tool.output', callId: 'a', delta: 'plain' },
      ...call('b', 'constructor'),
      text('After'),
    );
    expect(textOf(one(chat, '.assistant'))).to.equal('Broken plain Constructor After');
    expect([reported, chat.children.length]).to.deep.equal([['Broken'], 0]);
  });
});
