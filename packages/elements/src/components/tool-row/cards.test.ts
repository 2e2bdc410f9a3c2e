import { expect } from 'chai';
import { html } from 'lit';
import { call, runningChat } from '../../testing/chat.js';
import { buttons, heard, mount, one, painted, textOf, until } from '../../testing/dom.js';
import { isOnScreen } from '../../testing/on-screen.js';

describe('a card that answers', () => {
  const realError = console.error;
  afterEach(() => (console.error = realError));

  async function withCard(more = {}, draw: (call) => void = () => {}) {
    const view = await runningChat();
    const card = { answer: undefined, session: undefined, inputs: [] };
    function seat(container, first, { session, answer }) {
      Object.assign(card, { session, answer });
      container.textContent = 'Pick a seat';
      const update = (tool) => (card.inputs.push(tool.input), draw(tool));
      update(first);
      return { update };
    }
    view.chat.renderers = { tools: { seat }, ...more };
    const ask = (kind) => view.runs[0]!.context.ask({ id: kind, kind, callId: 'a', name: 'seat' });
    return { ...view, card, ask };
  }

  it('waits for the user, and counts one answer', async () => {
    const { chat, session, emit, card, ask } = await withCard();
    const intents = heard(chat, 'lt-answer');
    await emit(...call('a', 'seat'));
    const answered = ask('tool');
    await until(() => textOf(one(chat, 'tool-row')).includes('Waiting for you'));
    expect(textOf(one(chat, 'tool-activity'))).to.include('Waiting for you');
    const counted = await Promise.all(['1A', '2B'].map((output) => card.answer({ output })));
    expect([counted, await answered, intents.length]).to.eql([[true, false], { output: '1A' }, 1]);
    expect(card.session).to.equal(session);
  });

  it('does the same in the assistant variant', async () => {
    const { chat, emit, card, ask } = await withCard();
    chat.variant = 'assistant';
    await emit(...call('a', 'seat'));
    const answered = ask('approval');
    await until(() => one(chat, 'lt-tool-progress')?.textContent!.includes('Waiting for you'));
    expect([isOnScreen('Pick a seat'), textOf(one(chat, 'approval-card'))]).to.eql([true, '']);
    await card.answer({ approved: true });
    expect((await answered).approved).to.equal(true);
  });

  it('refuses an answer to half an input, and holds one until its ask opens', async () => {
    const { emit, card, ask } = await withCard();
    await emit(
      { type: 'tool.start', callId: 'a', name: 'seat' },
      { type: 'tool.input', callId: 'a', delta: '{"row":"1' },
    );
    await until(() => card.inputs.at(-1)?.row === '1');
    expect(await card.answer({ approved: true })).to.equal(false);
    await emit(
      { type: 'tool.input', callId: 'a', delta: '2"}' },
      { type: 'tool.ready', callId: 'a' },
    );
    const counted = card.answer({ approved: true });
    expect([(await ask('approval')).approved, await counted]).to.eql([true, true]);
    await painted();
    void ask('tool');
    expect(await card.answer({ approved: true })).to.equal(false);
  });

  it('takes the place of the row and the default card, which return when it throws', async () => {
    console.error = () => {};
    const { chat, emit, ask } = await withCard({ replacesRow: ['seat'] }, ({ title }) => {
      if (title) throw new Error('Broken');
    });
    await emit(...call('a', 'seat'));
    void ask('approval');
    await painted();
    expect([textOf(one(chat, 'tool-row')), buttons(chat, 'Allow').length]).to.eql([
      'Pick a seat',
      0,
    ]);
    await emit({ type: 'tool.update', callId: 'a', title: 'Seating' });
    await until(() => isOnScreen('Allow') && isOnScreen('Needs approval'));
  });

  it('leaves the default card to a renderer that only shows, and to a paused transcript', async () => {
    const { chat, emit, ask, runs } = await withCard();
    await emit(...call('a', 'seat'));
    chat.paused = true;
    await painted();
    void ask('approval');
    await until(() => isOnScreen('Allow'));
    chat.paused = false;
    await until(() => !isOnScreen('Allow'));
    chat.renderers = { tools: { seat: (_container, _call, { session }) => void session } };
    await until(() => isOnScreen('Allow'));
    expect(runs).to.have.length(1);
  });

  it('works in a transcript that was given its session while the call was waiting', async () => {
    const { chat, session, emit, card, ask } = await withCard();
    await emit(...call('a', 'seat'));
    const answered = ask('tool');
    chat.remove();
    const transcript = await mount(
      html`<chat-transcript .session=${session} .renderers=${chat.renderers}></chat-transcript>`,
    );
    await until(() => textOf(transcript).includes('Waiting for you'));
    await card.answer({ approved: false });
    expect(await answered).to.eql({ output: { approved: false } });
  });
});
