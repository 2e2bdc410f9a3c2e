import { emulateMedia, sendMouse } from '@web/test-runner-commands';
import { expect } from 'chai';
import { html } from 'lit';
import { BehaviorSubject, NEVER } from 'rxjs';
import { createSession } from '#core';
import {
  call,
  history,
  key,
  openChat,
  remoteChat,
  runningChat,
  text,
  thought,
} from '../../testing/chat.js';
import {
  all,
  buttons,
  focused,
  mount,
  one,
  painted,
  press,
  textOf,
  until,
} from '../../testing/dom.js';
import { isOnScreen } from '../../testing/on-screen.js';
import type { AgentChat } from './agent-chat.js';

describe('agent-chat', () => {
  it('stops only the chat that has the focus', async () => {
    const [left, right] = [await runningChat(), await runningChat()];
    left.scroller.focus();
    await key('Escape');
    expect([left, right].map(({ runs }) => runs[0]!.context.signal.aborted)).to.deep.equal([
      true,
      false,
    ]);
  });

  it('leaves Escape to a dialog that the application opened inside it', async () => {
    const { chat, runs } = await runningChat();
    const dialog = chat.appendChild(
      Object.assign(document.createElement('dialog'), { slot: 'panel' }),
    );
    dialog.showModal();
    await key('Escape');
    expect([dialog.open, runs[0]!.context.signal.aborted]).to.deep.equal([false, false]);
  });

  it("leaves Escape to a renderer's field, and takes it after a click on plain text", async () => {
    const { chat, emit } = await runningChat();
    const input = document.createElement('input');
    chat.renderers = { tools: { pick: (container) => container.append(input) } };
    await emit(...call('a', 'pick'));
    await until(() => input.isConnected);
    input.focus();
    await key('Escape');
    expect(isOnScreen('[interrupted]')).to.equal(false);
    const { x, y } = one(chat, '[part=header]').getBoundingClientRect();
    await sendMouse({ type: 'click', position: [Math.round(x + 200), Math.round(y + 20)] });
    await key('Escape');
    expect(isOnScreen('[interrupted]')).to.equal(true);
  });

  it('does not call a session empty that its host has yet to send', async () => {
    const status = new BehaviorSubject({ connection: 'offline', capabilities: {} });
    const session = createSession({ host: { events: NEVER, diagnostics: NEVER, status } });
    await mount(html`<agent-chat .session=${session}></agent-chat>`);
    expect(isOnScreen('will show when the connection is back')).to.equal(true);
    status.next({ connection: 'closed', capabilities: {} });
    await until(() => isOnScreen('could not be loaded'));
  });

  it('has no empty header', async () => {
    const { chat, send, emit, finish } = await openChat();
    expect(one(chat, '[part=header]').offsetHeight).to.equal(0);
    await send('Go');
    await emit(text('Done'));
    await finish();
    expect(isOnScreen('Ready')).to.equal(true);
  });

  it('lets the page take a prompt, which the history still keeps', async () => {
    const { chat, field, send, runs } = await openChat();
    chat.addEventListener('lt-send', (event) => event.text === '/help' && event.preventDefault());
    await send('/help');
    expect([runs.length, field.value]).to.deep.equal([0, '']);
    await key('ArrowUp');
    expect(field.value).to.equal('/help');
  });

  it('offers suggestions when empty and in a reply, and sends them', async () => {
    const { chat, field, emit, finish, prompts } = await openChat({
      info: { suggestions: ['First'] },
    });
    await press(chat, 'First');
    await emit({ type: 'custom', name: 'suggestions', data: ['Second', 7] });
    await finish();
    await press(chat, 'Second');
    expect(prompts()).to.deep.equal(['First', 'Second']);
    expect(focused()).to.equal(field);
  });

  it("greets in the host's own words", async () => {
    const { scroller } = await openChat({ info: { greeting: 'I am scripted.' } });
    expect(textOf(scroller)).to.equal('What shall we work on? I am scripted.');
  });

  it('keeps an approval and Stop in view when the panel slot is too tall', async () => {
    const { chat, emit } = await runningChat();
    const panel = chat.appendChild(Object.assign(document.createElement('div'), { slot: 'panel' }));
    panel.style.height = '900px';
    await emit({ type: 'ask.opened', ask: { id: 'a', kind: 'approval', input: 'ls' } });
    const bottomOf = (element: Element) => element.getBoundingClientRect().bottom;
    expect(bottomOf(one(chat, '[part=approval]'))).to.be.below(
      one(chat, 'prompt-composer').getBoundingClientRect().top,
    );
    expect(bottomOf(buttons(chat, 'Stop')[0]!)).to.be.below(bottomOf(chat));
  });

  it('takes an empty state from a slot, even one that is filled late', async () => {
    const { chat } = await openChat();
    chat.append(Object.assign(document.createElement('p'), { slot: 'empty', textContent: 'Mine' }));
    await painted();
    expect(textOf(chat)).to.equal('Mine');
  });

  it('fills its parent, has a height without one, and can take the focus', async () => {
    const chat = await mount<AgentChat>(html`<agent-chat autofocus></agent-chat>`);
    expect(focused()).to.equal(one(chat, 'textarea'));
    expect(chat.offsetHeight).to.equal(500);
    chat.parentElement!.style.height = '';
    expect(chat.offsetHeight).to.equal(576);
  });

  it('shows the connection and its problem, and only controls that the host can honour', async () => {
    const { chat, status, emit } = await remoteChat({ messages: history(2) }, {});
    await emit({ type: 'run.started', runId: 'r' });
    status.next({ connection: 'offline', capabilities: {}, problem: 'Nothing is being saved.' });
    await painted();
    expect(textOf(chat)).to.contain('Offline').and.contain('Nothing is being saved.');
    for (const name of ['Stop', 'Attach', 'Regenerate', 'Edit'])
      expect(buttons(chat, name)).to.be.empty;
  });

  it("uses the agent's accent, if it is a colour", async () => {
    const { chat, emit } = await runningChat({ info: { accent: 'rgb(200, 0, 100)' } });
    await emit(thought('Hm'));
    const colorOfMark = () => getComputedStyle(one(one(chat, 'thinking-strip'), '.icon')).color;
    expect(colorOfMark()).to.equal('rgb(200, 0, 100)');
    await emit({ type: 'session.updated', info: { accent: 'url(http://127.0.0.1/x)' } });
    expect(colorOfMark()).to.equal('rgb(55, 87, 213)');
  });

  it('does not move under reduced motion', async function () {
    // Neither Firefox's driver nor WebKit's has a command to emulate a media feature.
    if (!navigator.userAgent.includes('Chrome')) this.skip();
    await emulateMedia({ reducedMotion: 'reduce' });
    try {
      const { chat, emit } = await runningChat();
      await emit(...call('a'), thought('Hm'), text('Words'));
      expect(all(chat, '*').flatMap((element) => element.shadowRoot?.getAnimations() ?? [])).to.be
        .empty;
    } finally {
      await emulateMedia({ reducedMotion: 'no-preference' });
    }
  });

  it('lets the page style a part from any depth', async () => {
    const { chat, emit } = await runningChat();
    await emit(...call('a'));
    chat.before(
      Object.assign(document.createElement('style'), {
        textContent: 'agent-chat::part(tool-summary) { order: 7 }',
      }),
    );
    expect(getComputedStyle(one(chat, '[part=tool-summary]')).order).to.equal('7');
  });

  describe('with src', () => {
    const realFetch = window.fetch;
    afterEach(() => (window.fetch = realFetch));

    it('posts to the address, and keeps the conversation when it is moved', async () => {
      const requested: string[] = [];
      window.fetch = async (address) => {
        requested.push(String(address));
        const chunk = JSON.stringify({
          choices: [{ index: 0, delta: { content: 'Hi there' }, finish_reason: 'stop' }],
        });
        return new Response(`data: ${chunk}\n\ndata: [DONE]\n\n`, {
          headers: { 'content-type': 'text/event-stream' },
        });
      };
      const chat = await mount<AgentChat>(html`<agent-chat></agent-chat>`);
      one<HTMLElementTagNameMap['prompt-composer']>(chat, 'prompt-composer').value = 'Early';
      chat.src = '/api/chat';
      await chat.updateComplete;
      await press(chat, 'Send');
      await until(() => textOf(chat).includes('Early Hi there'));
      expect(requested).to.have.length(1);
      expect(requested[0]).to.match(/\/api\/chat$/);
      const parent = chat.parentElement!;
      chat.remove();
      await painted();
      parent.append(chat);
      await painted();
      expect(textOf(chat)).to.contain('Early Hi there');
    });

    it('says why an address cannot be used', async () => {
      const chat = await mount(html`<agent-chat src="ws://"></agent-chat>`);
      expect(textOf(await until(() => one(chat, '[part=notice]')))).to.contain('ws://');
    });
  });
});
