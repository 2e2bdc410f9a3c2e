import { expect } from 'chai';
import { html } from 'lit';
import {
  call,
  history,
  key,
  openChat,
  paragraphs,
  result,
  runningChat,
  text,
  thought,
} from '../../testing/chat.js';
import {
  all,
  buttons,
  heard,
  mount,
  one,
  painted,
  press,
  textOf,
  until,
} from '../../testing/dom.js';
import type { ChatTranscript } from './chat-transcript.js';

describe('chat-transcript', () => {
  it('S6: keeps a selection through more tokens, a closing fence and the end', async () => {
    const { chat, emit, finish } = await runningChat();
    await emit(text('Keep these words\n\n```js\nlet a'));
    const words = one(one(chat, 'stream-message'), 'p').firstChild!;
    getSelection()!.setBaseAndExtent(words, 5, words, 10);
    await emit(text(' = 1;\n```\n\nMore.'), ...call('a'), result('a'));
    await finish();
    expect(String(getSelection())).to.equal('these');
  });

  it('S7: keeps what the reader opened and closed through later updates', async () => {
    const { chat, emit, finish } = await runningChat();
    await emit(thought('Pondering'));
    await press(chat, 'Thinking');
    await emit(thought(' more'));
    expect(textOf(chat)).not.to.contain('Pondering');
    await press(chat, 'Thinking');
    await emit(...call('a', 'read', { path: 'a.ts' }));
    await press(chat, 'Read');
    await emit(result('a', 'the contents'), ...call('b', 'read'), result('b'), text('Done.'));
    await finish();
    expect(textOf(chat)).to.contain('Pondering more').and.contain('the contents');
  });

  it('S8: shows no heading, rule or second table while a prefix is unsettled', async () => {
    const { chat, emit } = await runningChat();
    for (const delta of [
      'Text\n-',
      ' one\n\n* **',
      'b**\n\n| a | b |\n|---|---|\n| 1',
      ' | 2 |\n| 3',
    ]) {
      await emit(text(delta));
      expect(all(chat, 'h1, h2, hr')).to.be.empty;
      expect(all(chat, 'table').length).to.be.at.most(1);
    }
  });

  it('S9: gives a long reply only its new text, and redraws no other message', async () => {
    const { chat, emit } = await runningChat({ messages: history(4) });
    await emit(text(paragraphs(500)));
    const markdown = all<HTMLElementTagNameMap['stream-message']>(chat, 'stream-message').at(-1)!;
    const [append, firstBlock] = [markdown.appendText, one(markdown, 'p')];
    const given: string[] = [];
    markdown.appendText = (delta) => (given.push(delta), append.call(markdown, delta));
    let redraws = 0;
    one<ChatTranscript>(chat, 'chat-message').addController({ hostUpdated: () => redraws++ });
    await emit(text('one '), text('two'));
    expect(given).to.deep.equal(['one two']);
    expect(firstBlock.isConnected).to.equal(true);
    expect(redraws).to.equal(0);
  });

  const endings = {
    'Reply complete.': (view) => view.finish(),
    'Reply failed: Overloaded': (view) => view.finish(new Error('Overloaded')),
    'Reply interrupted.': () => key('Escape'),
  };
  for (const [ending, end] of Object.entries(endings)) {
    it(`A1: announces the start and then "${ending}" once, and no token`, async () => {
      const view = await runningChat();
      for (const word of ['Some', ' words']) await view.emit(text(word));
      await end(view);
      const spoken = [...one(view.chat, '[aria-live=polite]').children].map(
        (line) => line.textContent,
      );
      expect(spoken).to.deep.equal(['Assistant is replying.', ending]);
      expect(view.scroller.ariaLive).to.equal('off');
    });
  }

  it('A2: makes each message an item with its author, and toggles rows by key', async () => {
    const { chat, emit } = await runningChat();
    await emit(thought('Hm.'), ...call('a'), result('a'));
    expect(all(chat, 'article').map(({ ariaLabel }) => ariaLabel)).to.deep.equal([
      'You',
      'Assistant',
    ]);
    const [thinking, tool] = all(chat, '[aria-expanded]');
    for (const row of [thinking!, tool!]) {
      row.focus();
      const states = [];
      for (const name of ['Enter', ' ', 'Control+o'])
        states.push(await key(name).then(() => row.ariaExpanded));
      expect(states).to.deep.equal(['true', 'false', 'true']);
    }
  });

  it('A3: tells added from removed lines by text, and names every control', async () => {
    const { chat, emit, finish } = await runningChat();
    const diffs = [{ patch: '--- a/x\n+++ b/x\n@@ -1 +1 @@\n-old\n+new\n' }];
    await emit(
      { type: 'tool.start', callId: 'a', name: 'edit', diffs },
      result('a'),
      text('Done.'),
    );
    await finish();
    await one(chat, 'diff-panel').updateComplete;
    expect(textOf(one(chat, 'diff-panel'))).to.match(/[-−] ?old.*\+ ?new/);
    for (const button of all(chat, 'button'))
      expect(button.ariaLabel ?? textOf(button)).not.to.equal('');
  });

  it('A4: gives each block, and the composer, the direction of its own text', async () => {
    const { chat, field, send, emit } = await openChat();
    await send('שלום');
    await emit(text('`code` مرحبا\n\nHello\n\n```js\nlet a;\n```\n'));
    const directionOf = (element: Element) => getComputedStyle(element).direction;
    expect(directionOf(one(chat, '[part=prompt]'))).to.equal('rtl');
    const blocks = all(one(chat, 'stream-message'), 'p, pre');
    expect(blocks.map(directionOf)).to.deep.equal(['rtl', 'ltr', 'ltr']);
    await key('a');
    expect(directionOf(field)).to.equal('ltr');
    field.value = 'مرحبا';
    expect(directionOf(field)).to.equal('rtl');
  });

  it('opens and closes all of the latest reply with Ctrl+O from the composer', async () => {
    const { chat, emit } = await runningChat();
    await emit(
      thought('Reasons'),
      ...call('a', 'read'),
      result('a', 'first'),
      ...call('b', 'read'),
      result('b'),
    );
    await key('Control+o');
    expect(textOf(chat)).to.contain('Reasons').and.contain('first');
    await key('Control+o');
    expect(textOf(chat)).not.to.match(/Reasons|first/);
  });

  it('buffers while paused, and still takes approvals and Stop', async () => {
    const { chat, emit, runs } = await runningChat();
    await emit(text('Before'));
    await key('Alt+p');
    await emit(text(' during'));
    const answer = runs[0]!.context.ask({ id: 'ask', kind: 'approval', name: 'exec' });
    await painted();
    await press(chat, 'Allow');
    expect(await answer).to.include({ approved: true });
    expect(textOf(chat)).to.contain('Display paused').and.not.contain('during');
    await press(chat, 'Resume');
    expect(textOf(chat)).to.contain('Before during');
    await press(chat, 'Pause');
    await emit(text(' unseen'));
    await press(chat, 'Stop');
    expect(runs[0]!.context.signal.aborted).to.equal(true);
    expect(textOf(chat)).to.contain('[interrupted]');
  });

  it('works from properties, and keeps its DOM when they are made anew', async () => {
    const messages = (words: string) => [
      {
        id: 'a',
        role: 'assistant',
        parts: [
          { type: 'tool', id: '0', callId: 'c', name: 'exec', state: 'done', output: 'fine' },
          { type: 'text', id: '1', text: words, streaming: true },
        ],
      },
    ];
    const transcript = await mount<ChatTranscript>(
      html`<chat-transcript streaming editable .messages=${messages('One')}></chat-transcript>`,
    );
    const commands = heard(transcript, 'lt-command');
    await press(transcript, 'Exec');
    const markdown = one(transcript, 'stream-message');
    expect(buttons(transcript, 'Regenerate')).to.be.empty;
    Object.assign(transcript, { messages: messages('One two'), streaming: false });
    await until(() => textOf(transcript).includes('One two'));
    expect(textOf(transcript)).to.contain('fine');
    expect(markdown.isConnected).to.equal(true);
    await press(transcript, 'Regenerate');
    expect(commands[0]!.command).to.deep.equal({ type: 'regenerate', messageId: 'a' });
  });

  it('notices an array of messages that was changed in place', async () => {
    const messages = history(1);
    const transcript = await mount<ChatTranscript>(
      html`<chat-transcript .messages=${messages}></chat-transcript>`,
    );
    messages.push(...history(1, 1));
    transcript.requestUpdate();
    await painted();
    expect(textOf(transcript)).to.equal('Message 0. Message 1.');
  });
});
