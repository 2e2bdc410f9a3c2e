import { expect } from 'chai';
import { html } from 'lit';
import { createEngine, createSession, wireVersion, type AgentEvent } from '#core';
import { callEvents } from '#core/testing/arbitraries.js';
import { createHub, memoryStore } from '#hub';
import { key, runningChat, text } from '../testing/chat.js';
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
} from '../testing/dom.js';
import { isOnScreen } from '../testing/on-screen.js';

/** Calls that are told apart by their titles, `Step 0` and on. */
const steps = (count: number, parentCallId?: string, from = 0) =>
  callEvents(from + count, parentCallId)
    .slice(2 * from)
    .map((event, index) => {
      const number = from + (index >> 1);
      return { ...event, title: `Step ${number}.`, output: `Result ${number}.` } as AgentEvent;
    });

const lineIn = (root: Element) => until(() => one(root, '[part=earlier-steps]'));
const titlesIn = (root: Element) =>
  all<HTMLElementTagNameMap['tool-row']>(root, 'tool-row').map(({ tool }) => tool!.title);

async function showLine(root: Element) {
  const line = await lineIn(root);
  line.scrollIntoView({ block: 'center' });
  await painted();
  return line;
}

/** A transcript, with no chat around it, that joins a session after its long reply has ended. */
async function joinLate(events: AgentEvent[]) {
  const hub = createHub({
    store: memoryStore(),
    createEngine: (session) => createEngine({ ...session, runner: () => events }),
  });
  const { id } = await hub.create();
  const sender = createSession({ host: hub.open(id) });
  await sender.send('Go');
  await until(() => sender.state.conversation.messages[1]);
  const session = createSession({
    host: hub.open(id, undefined, undefined, { reads: wireVersion }),
  });
  const given: string[] = [];
  const actions = [{ id: 'keep', label: 'Keep', run: ({ parts }) => given.push(parts[0].text) }];
  const transcript = await mount(
    html`<chat-transcript .session=${session} .actions=${actions}></chat-transcript>`,
  );
  return { transcript, session, given, line: await showLine(transcript) };
}

describe('the earlier steps of a long reply', () => {
  it('fold into a line, which opens a page at a time and stays where it is', async () => {
    const { chat, emit, finish, scroller } = await runningChat();
    await emit(...steps(89));
    expect(all(chat, 'lt-earlier-steps')).to.be.empty;
    await emit(...steps(61, undefined, 89));
    await finish();
    const line = await showLine(chat);
    expect(isOnScreen('90 earlier steps')).to.equal(true);
    expect(textOf(one(chat, '.summary'))).to.contain('150 tool calls');
    const [row, top] = [one(chat, 'tool-row'), line.getBoundingClientRect().top];
    line.focus();
    await key('Enter');
    expect(['30 earlier steps', 'Step 30.'].map((words) => isOnScreen(words))).to.eql([true, true]);
    expect(line.getBoundingClientRect().top).to.be.closeTo(top, 1);
    await key('Enter');
    expect([line.isConnected, row.isConnected, titlesIn(chat).length]).to.eql([false, true, 150]);
    expect(scroller.contains(focused())).to.equal(true);
  });

  it('keep a plan and an open call in view, and wait for a reader who has scrolled up', async () => {
    const { chat, emit, scroller } = await runningChat();
    await emit({ type: 'plan', entries: [{ text: 'Read it all', status: 'in-progress' }] });
    await emit({ type: 'tool.start', callId: 'slow', name: 'exec', title: 'Slow' }, ...steps(99));
    await showLine(chat);
    expect(['Read it all', 'Slow'].map((words) => isOnScreen(words))).to.eql([true, true]);
    const row = all(chat, 'tool-row')[1]!;
    const { top } = row.getBoundingClientRect();
    await emit({ type: 'tool.end', callId: 'slow' }, ...steps(50, undefined, 99));
    expect(row.getBoundingClientRect().top).to.be.closeTo(top, 1);
    scroller.scrollTop = scroller.scrollHeight;
    await emit(text('Done.'));
    await until(() => titlesIn(chat).length === 60);
  });

  it('fold inside a sub-agent', async () => {
    const { chat, emit, finish } = await runningChat();
    await emit({ type: 'tool.start', callId: 'a', name: 'agent' }, ...steps(120, 'a'));
    await finish();
    await press(chat, 'Show all');
    (await showLine(chat)).click();
    await until(() => titlesIn(chat).length === 121);
  });

  it('can be found by the browser, and are printed', async () => {
    const { chat, emit, finish } = await runningChat();
    await emit(text('At the outset.'), ...steps(90));
    await finish();
    await lineIn(chat);
    const hidden = one(one(chat, 'lt-earlier-steps'), '[hidden=until-found]');
    expect(hidden.textContent).to.contain('At the outset.').and.contain('Result 29.');
    window.dispatchEvent(new Event('beforeprint'));
    expect(textOf(chat)).to.match(/At the outset\. Step 0\..*Step 89\./);
    window.dispatchEvent(new Event('afterprint'));
    expect(titlesIn(chat)).to.have.length(60);
  });

  it('are fetched from a host that left them out', async () => {
    const { transcript, line } = await joinLate(steps(180));
    expect(isOnScreen('120 earlier steps')).to.equal(true);
    line.click();
    await until(() => isOnScreen('60 earlier steps'));
    expect(titlesIn(transcript)).to.eql(Array.from({ length: 120 }, (_, n) => `Step ${n + 60}.`));
  });

  it('are all fetched for an action on the reply, and for the key that searches', async () => {
    const events = [text('At the outset.'), ...steps(200)];
    const acting = await joinLate(events);
    buttons(acting.transcript, 'Keep').at(-1)!.click();
    expect(await until(() => acting.given[0])).to.equal('At the outset.');
    const { transcript } = await joinLate(events);
    window.dispatchEvent(new KeyboardEvent('keydown', { key: 'f', ctrlKey: true }));
    await until(() => one(transcript, '.earlier-text').textContent!.includes('At the outset.'));
    expect(titlesIn(transcript)).to.have.length(80);
  });

  it('say so when they cannot be fetched', async () => {
    const { transcript, session, line } = await joinLate(steps(180));
    session.close();
    line.click();
    await until(() => textOf(transcript).includes('did not load. The session is closed.'));
    expect(isOnScreen('120 earlier steps')).to.equal(true);
  });
});
