import { expect } from 'chai';
import {
  call,
  key,
  openChat,
  remoteChat,
  result,
  runningChat,
  text,
  thought,
} from '../../testing/chat.js';
import { all, buttons, one, painted, press, textOf } from '../../testing/dom.js';
import { isOnScreen } from '../../testing/on-screen.js';

const animations = (root: Element) =>
  all(root, '*')
    .flatMap((element) => element.shadowRoot?.getAnimations() ?? [])
    .filter((each) => each instanceof CSSAnimation);

describe('the life of a run', () => {
  it('L1: Stop cancels before the first token, and keeps partial text after it', async () => {
    const { chat, runs, send, emit, messages } = await runningChat();
    await press(chat, 'Stop');
    await send('Again');
    await emit(text('Half an ans'));
    await key('Escape');
    expect(runs.map(({ context }) => context.signal.aborted)).to.deep.equal([true, true]);
    expect(messages()).to.deep.equal(['Go', '[interrupted]', 'Again', 'Half an ans [interrupted]']);
  });

  it('L1: names the resumed run, and is stopping until the host confirms', async () => {
    const { chat, emit, commands, messages } = await remoteChat();
    await emit({ type: 'run.started', runId: 'resumed' }, text('Partial'), ...call('a'));
    await press(chat, 'Stop');
    await emit(text(' late'));
    expect(commands[0]!.command).to.deep.equal({ type: 'stop', runId: 'resumed' });
    expect([messages()[0], isOnScreen('Stopping…')]).to.deep.equal(['Partial Exec', true]);
    await emit({ type: 'run.ended', runId: 'resumed', outcome: 'interrupted' });
    expect([isOnScreen('[interrupted]'), isOnScreen('Stopping…')]).to.deep.equal([true, false]);
    expect(animations(chat)).to.be.empty;
  });

  it('says so, and offers Stop again, when the host could not be told', async () => {
    const { chat, emit, commands } = await remoteChat();
    await emit({ type: 'run.started', runId: 'r' }, text('Partial'));
    await press(chat, 'Stop');
    commands[0]!.refuse(new Error('No connection.'));
    await painted();
    expect(textOf(chat)).to.contain('No connection.').and.not.contain('[interrupted]');
    expect(buttons(chat, 'Stop')).to.have.length(1);
  });

  it('shows a prompt, the spinner and Stop while the host has yet to answer', async () => {
    const { chat, send, messages } = await remoteChat();
    await send('Hello');
    expect(messages()).to.deep.equal(['Hello']);
    expect(textOf(one(chat, 'turn-status'))).to.equal('thinking…');
    expect(buttons(chat, 'Stop')).to.have.length(1);
  });

  it('L2: shows nothing from a stopped run, or from a session that was replaced', async () => {
    const first = await runningChat();
    await first.emit(text('One'));
    await key('Escape');
    await first.send('Next');
    first.runs[0]!.output.next(text(' late'));
    await first.emit(text('Two'));
    expect(first.messages()).to.deep.equal(['Go', 'One [interrupted]', 'Next', 'Two']);
    first.chat.session = (await openChat()).session;
    await first.emit(text(' elsewhere'));
    expect(first.messages()).to.be.empty;
    expect(buttons(first.chat, 'Stop')).to.be.empty;
  });

  const routes = {
    completing: (view) => view.finish(),
    failing: (view) => view.finish(new Error('No')),
    Stop: () => key('Escape'),
  };
  for (const [route, end] of Object.entries(routes)) {
    it(`L3: nothing spins after a run ends by ${route}`, async () => {
      const view = await runningChat();
      await view.emit(...call('a'), thought('Hm'));
      expect(animations(view.chat)).to.have.length(3);
      await end(view);
      expect(animations(view.chat)).to.be.empty;
      expect(textOf(one(view.chat, 'tool-row'))).to.contain('Interrupted');
    });
  }

  it('L4: still works, and offers Stop, between a tool and the next words', async () => {
    const { chat, emit, finish, messages } = await runningChat();
    await emit(...call('a'), result('a'), ...call('b'), {
      type: 'tool.end',
      callId: 'b',
      error: 'No',
    });
    expect(buttons(chat, 'Stop')).to.have.length(1);
    expect(all(chat, '[part=spinner]')).to.have.length(1);
    expect(textOf(one(chat, 'tool-activity'))).to.equal('2 tool calls…');
    await finish();
    expect(textOf(one(chat, 'tool-activity'))).to.equal('');
    expect(messages()[1]).to.contain('2 tool calls · 1 failed');
  });

  it('L5: shows each piece once when a reconnect replays it', async () => {
    const { emit, messages } = await remoteChat();
    const events = [
      { type: 'run.started', runId: 'r' },
      thought('Hm'),
      ...call('a'),
      text('Once'),
    ].map((event, seq) => ({ ...event, epoch: 1, seq }));
    for (let round = 0; round < 3; round++) await emit(...events);
    expect(messages()).to.deep.equal(['Thought Exec Once']);
  });

  it('L6: gives a resumed run its own message, which inherits nothing', async () => {
    const { chat, emit, messages } = await remoteChat();
    await emit({ type: 'run.started', runId: 'a' }, ...call('x'), result('x', 'old'));
    await press(chat, 'Exec');
    await emit({ type: 'run.started', runId: 'b' }, ...call('x'), result('x', 'new'));
    expect(messages()[0]).to.contain('old');
    expect(messages()[1]).to.equal('Exec');
  });

  it('shows an error beside the partial text, and retries as another version', async () => {
    const { chat, emit, finish, messages } = await runningChat();
    await emit(text('Half'));
    await finish(new Error('Overloaded'));
    expect(messages()[1]).to.equal('Half Overloaded Retry');
    await press(chat, 'Retry');
    await emit(text('Whole'));
    await finish();
    expect(messages()).to.deep.equal(['Go', 'Whole 2/2']);
    await press(chat, 'Previous version');
    expect(messages()[1]).to.equal('Half Overloaded Retry 1/2');
  });

  it('names a tool that the run waits for the page to run', async () => {
    const { chat, runs, emit } = await runningChat();
    void runs[0]!.context.ask({ id: 'ask', kind: 'tool', name: 'locate' });
    await emit();
    expect(textOf(one(chat, 'tool-activity'))).to.equal('Waiting for locate');
  });
});
