import { sendMouse } from '@web/test-runner-commands';
import { expect } from 'chai';
import { conversationOf } from '#core';
import {
  call,
  history,
  key,
  openChat,
  paragraphs,
  remoteChat,
  result,
  runningChat,
  text,
  thought,
} from '../../testing/chat.js';
import {
  all,
  buttons,
  focused,
  frame,
  one,
  painted,
  press,
  textOf,
  until,
} from '../../testing/dom.js';
import { isOnScreen } from '../../testing/on-screen.js';

const gap = (scroller: Element) =>
  scroller.scrollHeight - scroller.clientHeight - scroller.scrollTop;
const topOf = (element: Element) => element.getBoundingClientRect().top;

async function longChat() {
  const view = await runningChat({ messages: history(12) });
  await view.emit(text(paragraphs(20)));
  expect(gap(view.scroller)).to.be.below(1.5);
  return view;
}

describe('scrolling', () => {
  const finger = (type: string, clientY: number) =>
    Object.assign(new Event(type, { bubbles: true }), { touches: [{ clientY }] });
  const ways = {
    // The gesture comes first, and the browser scrolls only after the next token.
    wheel(scroller) {
      // WebKit would scroll even for an event that a script made.
      scroller.addEventListener('wheel', (event) => event.preventDefault(), { once: true });
      scroller.dispatchEvent(new WheelEvent('wheel', { deltaY: -3, cancelable: true }));
    },
    touch: (scroller) =>
      [finger('touchstart', 100), finger('touchmove', 112)].forEach((e) =>
        scroller.dispatchEvent(e),
      ),
    key: (scroller) =>
      scroller.dispatchEvent(
        new KeyboardEvent('keydown', { key: 'ArrowUp', bubbles: true, composed: true }),
      ),
    scrollbar: (scroller) => (scroller.scrollTop -= 3),
  };
  for (const [way, scrollUp] of Object.entries(ways)) {
    it(`S1: after a small scroll up by ${way}, nothing moves the view`, async () => {
      const { chat, scroller, emit, finish } = await longChat();
      await emit(thought('Hm.\n\n'.repeat(5)));
      scrollUp(scroller);
      const strip = one(chat, 'thinking-strip');
      const place = [scroller.scrollTop, topOf(strip), strip.offsetHeight];
      await emit(text(paragraphs(5)), ...call('a'), result('a'));
      await finish();
      expect([scroller.scrollTop, topOf(strip), strip.offsetHeight]).to.deep.equal(place);
      expect(textOf(chat)).to.match(/↑ \d+ lines above/);
    });
  }

  it('S1: holds the place when something above it changes height', async () => {
    const { chat, scroller } = await longChat();
    scroller.scrollTop -= 100;
    await painted();
    const reply = all(chat, 'article').at(-1)!;
    const before = topOf(reply);
    one(chat, 'article').style.height = '300px';
    await painted();
    expect(topOf(reply)).to.be.closeTo(before, 1);
  });

  it('counts the distance from the tail in line heights', async () => {
    const { chat, scroller } = await longChat();
    scroller.scrollTop -= 21 * 10 - 2;
    await painted();
    expect(textOf(one(chat, '[part=jump]'))).to.contain('↑ 10 lines above');
  });

  it('pages from the composer, and stays where it is when a message is queued', async () => {
    const { scroller, send } = await longChat();
    for (const name of ['PageUp', 'PageUp', 'PageDown']) await key(name);
    expect(gap(scroller)).to.be.within(scroller.clientHeight * 0.7, scroller.clientHeight);
    const { scrollTop } = scroller;
    await send('Later');
    expect([scroller.scrollTop, isOnScreen('Later')]).to.deep.equal([scrollTop, true]);
  });

  it('holds the view while text at the tail is selected', async () => {
    const { chat, emit } = await longChat();
    await emit(text('Select these words.\n\n'));
    const last = await until(() => all(chat, 'p').find((p) => textOf(p).startsWith('Select'))!);
    await until(() => isOnScreen('Select these words.'));
    const { x, y } = last.getBoundingClientRect();
    await sendMouse({ type: 'move', position: [Math.round(x + 2), Math.round(y + 10)] });
    await sendMouse({ type: 'down' });
    await sendMouse({ type: 'move', position: [Math.round(x + 80), Math.round(y + 10)] });
    await sendMouse({ type: 'up' });
    await painted();
    await emit(text(paragraphs(30)));
    await until(() => isOnScreen('Jump to latest'));
    expect(isOnScreen('Select these words.')).to.equal(true);
  });

  it('keeps the focus and the view on a version that is switched to, above a long branch', async () => {
    const edit = { ...history(1, 99)[0], parentId: null, version: 1 };
    const { chat } = await openChat({ messages: [...history(40), edit] });
    buttons(chat, 'Previous version')[0]!.focus();
    await key('Enter');
    await painted();
    expect([focused()!.ariaLabel, isOnScreen('Message 0.')]).to.deep.equal([
      'Previous version',
      true,
    ]);
  });

  const returns = {
    'scrolling down': ({ scroller }) => (scroller.scrollTop = scroller.scrollHeight),
    'the jump control': ({ chat }) => press(chat, '↑'),
    'Page Down': () => key('PageDown'),
    End: () => key('End'),
    'sending a message': ({ send, finish }) => finish().then(() => send('More')),
  };
  for (const [way, goBack] of Object.entries(returns)) {
    it(`S2: ${way} resumes following, at any speed`, async () => {
      const view = await longChat();
      view.scroller.scrollTop -= 200;
      await painted();
      await goBack(view);
      for (let burst = 0; burst < 4; burst++) {
        void view.emit(text(paragraphs(15)));
        await frame();
      }
      await painted();
      expect(gap(view.scroller)).to.be.below(1.5);
      expect(buttons(view.chat, '↑')).to.be.empty;
    });
  }

  it('S3: stays at the bottom when thinking folds and when content grows late', async () => {
    const { chat, scroller, emit } = await longChat();
    await emit(thought(paragraphs(10)));
    await emit(text('Done.'));
    expect(gap(scroller)).to.be.below(1.5);
    const late = all(chat, 'article').at(-1)!;
    // A shrink that is laid out and then outgrown within one frame is the hard case.
    late.style.height = '10px';
    expect(late.offsetHeight).to.equal(10);
    late.style.height = '2000px';
    await painted();
    expect(gap(scroller)).to.be.below(1.5);
  });

  it('S4: stays at the bottom when the composer grows or the window changes', async () => {
    const { chat, scroller, emit } = await longChat();
    const before = scroller.clientHeight;
    await key('Shift+Enter');
    await key('Shift+Enter');
    expect(scroller.clientHeight).to.be.below(before);
    expect(gap(scroller)).to.be.below(1.5);
    for (const height of ['300px', '560px']) {
      chat.parentElement!.style.height = height;
      expect(scroller.clientHeight).to.be.above(0);
      await emit(text(paragraphs(2)));
      expect(gap(scroller)).to.be.below(1.5);
    }
  });

  it('S5: follows without jitter at a fractional zoom', async () => {
    const { chat, scroller, emit } = await longChat();
    // As in a zoomed window, the same room holds fewer CSS pixels.
    Object.assign(chat.parentElement!.style, { zoom: '1.13', width: `${600 / 1.13}px` });
    for (let step = 0; step < 3; step++) await emit(text(paragraphs(1)));
    const positions = new Set();
    for (let step = 0; step < 4; step++)
      positions.add(await frame().then(() => scroller.scrollTop));
    expect(positions.size).to.equal(1);
    expect(gap(scroller)).to.be.below(1.5);
    expect(buttons(chat, '↑')).to.be.empty;
  });

  it('keeps following after a move in the DOM, and after being hidden', async () => {
    const { chat, scroller, emit } = await longChat();
    chat.parentElement!.append(chat);
    await emit(text(paragraphs(3)));
    chat.hidden = true;
    await emit(text(paragraphs(3)));
    chat.hidden = false;
    await painted();
    expect(scroller.scrollTop).to.be.above(0);
    expect(gap(scroller)).to.be.below(1.5);
  });

  it('leaves a row where it is when the reader opens it at the tail', async () => {
    const { chat, emit, finish } = await longChat();
    await emit(...call('a'), result('a', 'line\n'.repeat(10)));
    await finish();
    const row = one(chat, 'tool-row');
    const { x, y } = row.getBoundingClientRect();
    await sendMouse({ type: 'click', position: [Math.round(x + 30), Math.round(y + 15)] });
    await painted();
    expect(textOf(row)).to.contain('Result');
    expect(topOf(row)).to.equal(y);
  });
});

/** WebKit's window.find sees into no shadow root at all. */
function findsInShadowRoots() {
  const probe = document.body.appendChild(document.createElement('div'));
  probe.attachShadow({ mode: 'open' }).append('A probe');
  const isFound = window.find('A probe');
  getSelection()!.removeAllRanges();
  probe.remove();
  return isFound;
}

describe('a long transcript', () => {
  it('draws few messages in full, and still lets any be found', async () => {
    const { chat, scroller } = await openChat({ messages: history(600) });
    expect(gap(scroller)).to.be.below(1.5);
    await until(() => scroller.querySelectorAll('article').length === 600);
    await painted();
    expect(all(chat, 'chat-message').length).to.be.below(40);
    expect(gap(scroller)).to.be.below(1.5);
    if (findsInShadowRoots()) expect(window.find('Message 123.')).to.equal(true);
    // Firefox scrolls to a match a moment later.
    await painted();
    const found = scroller.querySelectorAll('article')[123]!;
    scroller.scrollTop += topOf(found) - topOf(scroller) + 1;
    await until(() => found.querySelector('chat-message'));
    // WebKit starts to draw a skipped page a frame or two late, and only then lays it out for good.
    await until(() => found.checkVisibility({ contentVisibilityAuto: true }));
    await painted();
    expect(topOf(found)).to.be.closeTo(topOf(scroller), 2);
  });

  it('is reached by keyboard, from its start and message by message', async () => {
    const { scroller } = await openChat({ messages: history(200) });
    scroller.focus();
    await key('Alt+ArrowUp');
    await key('Alt+ArrowUp');
    expect(textOf(focused()!)).to.equal('Message 198.');
    await key('Home');
    await until(() => scroller.querySelector('article')?.querySelector('chat-message'));
    expect(textOf(scroller.querySelector('article')!)).to.equal('Message 0.');
    expect(scroller.scrollTop).to.equal(0);
  });

  it('asks once for older messages near the top, and adds them without moving', async () => {
    const { messages } = conversationOf(history(90));
    const view = await remoteChat({ messages: messages.slice(60), hasOlder: true });
    expect(view.commands).to.be.empty;
    view.scroller.scrollTop = 0;
    await painted();
    await painted();
    expect(view.commands.map(({ command }) => command)).to.deep.equal([
      { type: 'history.load', before: 'm60' },
    ]);
    const first = one(view.chat, 'article');
    const before = topOf(first);
    await view.emit({ type: 'history.page', messages: messages.slice(0, 60), hasOlder: false });
    await until(() => all(view.chat, 'article').length === 90);
    await painted();
    expect(topOf(first)).to.be.closeTo(before, 1);
    expect(buttons(view.chat, 'Show earlier')).to.be.empty;
  });
});
