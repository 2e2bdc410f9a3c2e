import { emulateMedia } from '@web/test-runner-commands';
import { expect } from 'chai';
import fc from 'fast-check';
import { runningChat, text } from '../../testing/chat.js';
import { one, until } from '../../testing/dom.js';
import { Smoother } from './smoother.js';
import { bodyOf, end, visibleText, whole } from './testing/messages.js';

/** What is let go at each frame of 16 ms, when these texts arrive at these frames. */
function played(arrivals: Record<number, string>, frames: number) {
  const smoother = new Smoother(() => {});
  return Array.from({ length: frames }, (_, at) =>
    smoother.pass(arrivals[at] ?? '', true, 16 * at),
  );
}

describe('Smoother', () => {
  it('turns bursts into an even flow', () => {
    const burst = 'x'.repeat(120);
    const lengths = played({ 0: burst, 12: burst, 24: burst }, 36).map(({ length }) => length);
    expect(Math.min(...lengths)).to.be.at.least(7);
    expect(Math.max(...lengths)).to.be.at.most(11);
  });

  it('shows all text in order within 240 ms, and never cuts a grapheme', () => {
    const graphemes = ['a', ' ', '👨‍👩‍👧‍👦', '🇯🇵', '👍🏽', 'e\u0301', '\r\n', '각'.normalize('NFD')];
    const burst = fc.array(fc.constantFrom(...graphemes), { maxLength: 30 });
    const property = fc.property(fc.array(fc.oneof(fc.constant([]), burst)), (bursts) => {
      const arrivals = bursts.map((each) => each.join(''));
      const shown = played(arrivals, arrivals.length + 15);
      const ends = new Set([0]);
      bursts.flat().reduce((at, { length }) => (ends.add(at + length), at + length), 0);
      expect(shown.join('')).to.equal(arrivals.join(''));
      shown.forEach((_, frame) => {
        const { length } = shown.slice(0, frame + 1).join('');
        expect(ends.has(length)).to.equal(true);
        expect(length).to.be.at.least(arrivals.slice(0, Math.max(0, frame - 14)).join('').length);
      });
    });
    fc.assert(property, { seed: 7, numRuns: 60 });
  });

  it('pairs flags rightly after the stream itself has cut one', () => {
    const shown = played({ 0: '🇯', 20: '🇵🇫🇷🇩🇪' }, 40).filter(Boolean);
    expect(shown).to.eql(['🇯', '🇵', '🇫🇷', '🇩🇪']);
  });
});

describe('a smooth message', () => {
  const burst = ' word'.repeat(100);
  const all = `Start${burst}`;

  async function midBurst() {
    const message = await whole('Start', { streaming: true, smooth: true });
    expect(visibleText(message)).to.equal('Start');
    message.appendText(burst);
    await message.updateComplete;
    return message;
  }

  it('has all of its text at once, and draws it over the next frames', async () => {
    const message = await midBurst();
    expect(message.text).to.equal(all);
    expect(visibleText(message).length).to.be.within(6, 100);
    await until(() => visibleText(message) === all);
  });

  it('shows the rest at once at the end, or when it is switched off', async () => {
    expect(visibleText(await end(await midBurst()))).to.equal(all);
    const message = Object.assign(await midBurst(), { smooth: false });
    await message.updateComplete;
    expect(visibleText(message)).to.equal(all);
  });

  it('shows a text that replaces the old one at once, and nothing of the old', async () => {
    const message = Object.assign(await midBurst(), { text: 'Other' });
    await message.updateComplete;
    expect(visibleText(await end(message))).to.equal('Other');
  });

  it('marks a citation when its claim shows', async () => {
    const message = await midBurst();
    message.appendText(' claim. More');
    message.citations = [{ url: 'https://example.com', offset: all.length + 7 }];
    await until(() => bodyOf(message).textContent!.endsWith('More'));
    await until(() => one(message, '.citation'));
    expect(bodyOf(message).textContent).to.match(/claim\.\[1\].* More$/);
  });

  it('holds nothing back under reduced motion', async function () {
    if (!navigator.userAgent.includes('Chrome')) this.skip();
    await emulateMedia({ reducedMotion: 'reduce' });
    try {
      expect(visibleText(await midBurst())).to.equal(all);
    } finally {
      await emulateMedia({ reducedMotion: 'no-preference' });
    }
  });

  it('takes the setting from its chat, and shows the rest at once on Stop', async () => {
    const { chat, session, emit } = await runningChat();
    chat.smooth = true;
    await emit(text('Start'));
    const message = one<HTMLElementTagNameMap['stream-message']>(chat, 'stream-message');
    await message.updateComplete;
    // With the clock held, no burst ever comes due, however slow the machine.
    const now = performance.now();
    performance.now = () => now;
    try {
      await emit(text(burst));
      await until(() => message.text === all);
      expect(visibleText(message)).not.to.equal(all);
      session.stop();
      await until(() => visibleText(message) === all);
    } finally {
      delete performance.now;
    }
  });
});
