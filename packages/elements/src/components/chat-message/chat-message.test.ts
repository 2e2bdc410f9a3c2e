import { sendKeys } from '@web/test-runner-commands';
import { expect } from 'chai';
import { html } from 'lit';
import { history, key, openChat, runningChat, text, thought } from '../../testing/chat.js';
import { all, mount, one, painted, press, textOf, until } from '../../testing/dom.js';
import { isOnScreen } from '../../testing/on-screen.js';
import type { ChatMessage } from './chat-message.js';

function reply(...parts: object[]) {
  const message = {
    id: 'm',
    role: 'assistant',
    parts: parts.map((part, id) => ({ id: `${id}`, ...part })),
  };
  return mount<ChatMessage>(html`<chat-message .message=${message}></chat-message>`);
}
const tool = (name: string, state = 'done') => ({ type: 'tool', name, state });
const words = (text: string) => ({ type: 'text', text });

describe('chat-message', () => {
  it('draws a kind of part or tool that it does not know as a plain fallback', async () => {
    const parts = [
      { type: 'hologram', id: '0', text: 'A turning globe' },
      { type: 'tool', id: '1', callId: 'c', name: 'jump', kind: 'teleport', state: 'done' },
    ];
    await mount(
      html`<chat-message .message=${{ id: 'm', role: 'assistant', parts }}></chat-message>`,
    );
    for (const words of ['hologram', 'A turning globe', 'Jump'])
      await until(() => isOnScreen(words));
  });

  it('folds only consecutive reads and searches that succeeded', async () => {
    const message = await reply(
      tool('read'),
      { type: 'step' },
      tool('grep'),
      tool('read_file'),
      tool('read', 'failed'),
      tool('read'),
      tool('find_and_delete'),
    );
    expect(textOf(one(message, '.parts'))).to.equal(
      'Explored 2 reads · 1 search Read Failed Read Find and delete',
    );
    const folded = one(message, 'tool-row');
    expect([folded.offsetHeight, getComputedStyle(folded).display]).to.deep.equal([0, 'block']);
    await press(message, 'Explored');
    expect(textOf(message)).to.contain('1 search Read Grep Read file Read Failed');
  });

  it('draws nothing for parts that are empty', async () => {
    const message = await reply({ type: 'thinking', text: '' }, words('\n'), {
      type: 'custom',
      name: 'x',
    });
    expect(one(message, '.parts').children).to.have.length(0);
  });

  it('reads a paragraph that citations cut up as one, and copies it so', async () => {
    const source = (page: string) => ({
      type: 'source',
      url: `http://127.0.0.1/${page}`,
      title: page,
    });
    const message = await reply(
      words('It is **very'),
      source('a'),
      words(' warm**.'),
      source('a'),
      words('\n\nAnd dry.'),
      source('b'),
      words('Next part.'),
    );
    expect(textOf(message)).to.equal(
      'It is very warm. 1 And dry. 2 Next part. 1 a 127.0.0.1 2 b 127.0.0.1',
    );
    const copied: string[] = [];
    navigator.clipboard.writeText = async (text) => void copied.push(text);
    await press(message, 'Copy message');
    expect(copied).to.deep.equal(['It is **very warm**.\n\nAnd dry.\n\nNext part.']);
    expect(one(message, '[role=status]').textContent).to.contain('Copied');
  });

  it('streams one markdown out of several text parts', async () => {
    const { chat, emit } = await runningChat();
    for (const [partId, delta] of ['aOne *t', 'aw', 'bo* thr', 'bee'].map((each) => [
      each[0],
      each.slice(1),
    ])) {
      await emit({ ...text(delta!), partId });
    }
    expect(all(chat, 'stream-message').map(textOf)).to.deep.equal(['One two three']);
  });

  it('follows no unsafe address, and requests no image by itself', async () => {
    const message = await reply(
      { type: 'source', url: ' JavaScript:alert(1)', title: 'Bad' },
      { type: 'file', url: 'javascript:alert(1)', mediaType: 'text/plain' },
      { type: 'file', url: 'http://127.0.0.1/pixel.png', mediaType: 'image/png' },
      { type: 'file', url: 'data:text/html,<p>', mediaType: 'text/html', name: 'page.html' },
    );
    expect(all(message, 'img')).to.be.empty;
    expect(
      all<HTMLAnchorElement>(message, 'a').map(({ protocol, download }) => protocol + download),
    ).to.deep.equal(['http:', 'data:page.html']);
  });

  it('keeps a plan up to date, with each status in words', async () => {
    const { chat, emit } = await runningChat();
    for (const status of ['in-progress', 'done'] as const) {
      await emit({
        type: 'plan',
        entries: [
          { text: 'Look', status },
          { text: 'Fix', status: 'pending' },
        ],
      });
    }
    expect(all(chat, '[part=plan]').map(textOf)).to.deep.equal(['Plan 1 of 2 Look Fix']);
    expect(one(chat, '[part=plan]').textContent).to.match(/Done:\s*Look\s*To do:\s*Fix/);
  });

  it('sends an edit as a new version, and keeps the earlier one reachable', async () => {
    const { chat, emit, finish, messages } = await openChat({ messages: history(2) });
    await press(chat, 'Edit message');
    await sendKeys({ type: ' Edited' });
    await key('Enter');
    await emit(text('New'));
    await finish();
    expect(messages()).to.deep.equal(['Message 0. Edited 2/2', 'New']);
    await press(chat, 'Previous version');
    expect(messages()).to.deep.equal(['Message 0. 1/2', 'Message 1.']);
  });

  it('shows thinking as the setting says, and as a capped preview while it streams', async () => {
    const { chat, emit } = await runningChat();
    await emit(thought('**Deep**\n\n'.repeat(40)));
    const preview = one(chat, '[part=thinking-body]');
    expect(preview.offsetHeight).to.equal(256);
    expect(preview.scrollTop).to.be.closeTo(preview.scrollHeight - 256, 1);
    await emit(text('Answer'));
    const shown = [];
    for (const thinking of ['auto', 'open', 'collapsed', 'hidden'] as const) {
      chat.thinking = thinking;
      await painted();
      shown.push(
        textOf(one(chat, '.parts'))
          .replace(/ for \w+/, '')
          .replace(/(Deep )+/, 'Deep '),
      );
    }
    expect(shown).to.deep.equal([
      'Thought Answer',
      'Thought Deep Answer',
      'Thought Answer',
      'Answer',
    ]);
  });
});
