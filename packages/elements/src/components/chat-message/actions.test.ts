import { sendKeys } from '@web/test-runner-commands';
import { expect } from 'chai';
import { html } from 'lit';
import { conversationOf } from '#core';
import { call, history, key, openChat, remoteChat, runningChat, text } from '../../testing/chat.js';
import {
  all,
  buttons,
  focused,
  heard,
  mount,
  one,
  painted,
  press,
  textOf,
  until,
} from '../../testing/dom.js';
import { isOnScreen } from '../../testing/on-screen.js';

const rows = (chat) =>
  all(chat, '.actions').map((row) => all(row, 'button').map((b) => b.ariaLabel));

async function chatWith(properties, view?) {
  view ??= await openChat({ messages: history(2) });
  Object.assign(view.chat, properties);
  await painted();
  if (properties.feedback) await until(() => buttons(view.chat, 'Good response').length);
  return view;
}

describe('message actions', () => {
  it("follow the kit's own, for the roles that they name, and get the message", async () => {
    const ran = [];
    const save = { id: 'save', label: 'Save', roles: ['assistant'], run: ({ id }) => ran.push(id) };
    const { chat } = await chatWith({ actions: [save] });
    expect(rows(chat)).to.deep.equal([
      ['Copy message', 'Edit message'],
      ['Copy message', 'Regenerate', 'Save'],
    ]);
    expect(isOnScreen('Save')).to.equal(true);
    await press(chat, 'Save');
    expect(ran).to.deep.equal(['m1']);
  });

  it("can replace, remove and reorder the kit's own, which still work", async () => {
    const { chat, runs } = await chatWith({ actions: [{ id: 'copy', label: 'Mine', run() {} }] });
    expect(rows(chat)[1]).to.deep.equal(['Mine', 'Regenerate']);
    chat.actions = (builtIn) => builtIn.filter(({ id }) => id !== 'edit').reverse();
    await painted();
    expect(rows(chat)).to.deep.equal([['Copy message'], ['Regenerate', 'Copy message']]);
    await press(chat, 'Regenerate');
    expect(runs).to.have.length(1);
  });

  it('show why they threw or rejected, until the next one', async () => {
    const failing = () => {
      throw new Error('No <b>list</b>.');
    };
    const { chat } = await chatWith({
      actions: [
        { id: 'a', label: 'Throw', run: failing },
        { id: 'b', label: 'Reject', icon: '★', run: () => Promise.reject('Signed out.') },
      ],
    });
    await press(chat, 'Throw');
    expect(isOnScreen('No <b>list</b>.')).to.equal(true);
    await press(chat, 'Reject');
    expect([isOnScreen('No <b>'), isOnScreen('Signed out.')]).to.deep.equal([false, true]);
  });
});

describe('a message', () => {
  it("has the application's header and footer, which follow it as it streams", async () => {
    const view = (words) => (container, message) => {
      container.textContent = `${words} ${message.role} ${message.outcome ?? 'open'}`;
    };
    const renderers = { header: view('Above'), footer: view('Below') };
    const { chat, emit, finish, messages } = await chatWith({ renderers }, await runningChat());
    await emit(text('Hello.'));
    expect(messages()[1]).to.equal('Above assistant open Hello. Below assistant open');
    await finish();
    expect(isOnScreen('Below assistant done')).to.equal(true);
    expect(chat.children).to.have.length(4);
  });

  it('loses its suggestions when another follows', async () => {
    const { chat, emit, finish } = await runningChat();
    await emit(text('Hi.'), { type: 'custom', name: 'suggestions', data: ['More', 'Less'] });
    await finish();
    await press(chat, 'More');
    expect(buttons(chat, 'Less')).to.have.length(0);
  });

  it('is announced once, though it takes the id that its server gives', async () => {
    const { chat, emit } = await runningChat();
    await emit({ type: 'message.update', messageId: 'theirs' }, text('Hi.'));
    expect(all(chat, '[aria-live=polite] p').map(textOf)).to.deep.equal(['Assistant is replying.']);
  });

  it("asks for approval by the tool's title", async () => {
    const { emit, runs } = await runningChat();
    const [start, ready] = call('c', 'refund_v2');
    await emit({ ...start, title: 'Refund the order' }, ready);
    void runs[0].context.ask({ id: 'a', kind: 'approval', callId: 'c', name: 'refund_v2' });
    await until(() => isOnScreen('Allow “Refund the order”?'));
  });

  it('keeps its metadata through an edit, and its editor if the page keeps the draft', async () => {
    const { chat, session, finish, emit } = await openChat();
    const mentions = [
      { id: '1', label: 'Ada' },
      { id: '2', label: 'Bo' },
    ];
    await session.send({ text: '@Ada @Bo', metadata: { page: 'cart', mentions } });
    await emit(text('Hi.'));
    await finish();
    await press(chat, 'Edit message');
    const editor = one<HTMLTextAreaElement>(chat, '.editor textarea');
    editor.value = '@Ada only';
    chat.addEventListener('lt-send', (event) => event.keepDraft(), { once: true });
    await key('Enter');
    expect([focused() === editor, editor.value]).to.deep.equal([true, '@Ada only']);
    await key('Enter');
    const [{ metadata }] = session.state.conversation.messages;
    expect(metadata).to.deep.equal({ page: 'cart', mentions: [mentions[0]] });
  });

  it('offers a plain click on a link, a source or a file to the page', async () => {
    const { chat, emit, finish } = await runningChat();
    await emit(
      text('See [boots](/boots?size=9).'),
      { type: 'source', url: 'http://127.0.0.1/source', title: 'Source' },
      { type: 'file', url: '/label.pdf', mediaType: 'application/pdf' },
    );
    await finish();
    const links = heard(chat, 'lt-link');
    const followed = [];
    chat.addEventListener(
      'lt-link',
      (event) => event.href.includes('boots') && event.preventDefault(),
    );
    chat.addEventListener('click', (event) => {
      followed.push(!event.defaultPrevented);
      event.preventDefault();
    });
    for (const link of all(chat, 'a')) link.click();
    const withKey = { bubbles: true, composed: true, cancelable: true, ctrlKey: true };
    one(chat, 'a').dispatchEvent(new MouseEvent('click', withKey));
    expect(links.map(({ href }) => href)).to.have.members([
      `${location.origin}/boots?size=9`,
      'http://127.0.0.1/source',
      `${location.origin}/label.pdf`,
    ]);
    expect(followed).to.deep.equal([false, true, true, true]);
  });
});

describe('feedback', () => {
  const told = (events) =>
    events.map(({ messageId, rating, comment }) => [messageId, rating, comment]);
  const pressed = (root) => all(root, '[aria-pressed=true]').map((button) => button.ariaLabel);

  it('is kept with the reply, takes a comment, starts no run, and can be taken back', async () => {
    const { chat, session, runs } = await chatWith({ feedback: true });
    const events = heard(chat, 'lt-feedback');
    const kept = () => session.state.conversation.messages[1].feedback;
    expect(buttons(chat, 'Good response')).to.have.length(1);
    await press(chat, 'Good response');
    expect(kept()).to.deep.equal({ rating: 'up' });
    await press(chat, 'Bad response');
    await sendKeys({ type: 'Wrong size' });
    await key('Enter');
    expect(kept()).to.deep.equal({ rating: 'down', comment: 'Wrong size' });
    expect(focused().ariaLabel).to.equal('Bad response');
    await press(chat, 'Bad response');
    expect([kept(), pressed(chat), runs, all(chat, '.editor')]).to.deep.equal([
      undefined,
      [],
      [],
      [],
    ]);
    expect(told(events)).to.deep.equal([
      ['m1', 'up', undefined],
      ['m1', 'down', undefined],
      ['m1', 'down', 'Wrong size'],
      ['m1', null, undefined],
    ]);
  });

  it('works where the host refuses it, and follows what another tab gives', async () => {
    const view = await remoteChat(conversationOf(history(2)));
    const { chat, commands, emit } = await chatWith({ feedback: true }, view);
    await press(chat, 'Good response');
    commands[0].refuse(new Error('Unknown command.'));
    await painted();
    expect([pressed(chat), isOnScreen('Unknown')]).to.deep.equal([['Good response'], false]);
    await emit({ type: 'feedback.updated', messageId: 'm1', feedback: { rating: 'down' } });
    expect(pressed(chat)).to.deep.equal(['Bad response']);
  });

  it('works with no session', async () => {
    const message = await mount(
      html`<chat-message feedback .message=${history(2)[1]}></chat-message>`,
    );
    const events = heard(message, 'lt-feedback');
    await until(() => buttons(message, 'Good response').length);
    await press(message, 'Good response');
    expect([told(events), pressed(message)]).to.deep.equal([
      [['m1', 'up', undefined]],
      ['Good response'],
    ]);
  });
});
