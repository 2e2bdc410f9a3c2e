import { emulateMedia, sendKeys } from '@web/test-runner-commands';
import { expect } from 'chai';
import { html } from 'lit';
import { createSession } from '#core';
import '../../define.js';
import { all, mount, one, painted } from '../../testing/dom.js';

const numbered = (prefix: string) =>
  Array.from({ length: 200 }, (_, i) => `${prefix}${i}`).join('\n');
const patch = `--- a/f\n+++ b/f\n@@\n${numbered('+added ')}\n`;
const reply = `\`\`\`\n${numbered('code ')}\n\`\`\`\n\n\`\`\`diff\n${patch}\`\`\``;

async function chatOf(texts: string[]) {
  const messages = texts.map((text, id) => ({
    id: `${id}`,
    role: 'assistant',
    parts: [{ id: 't', type: 'text', text }],
  }));
  const session = createSession({ runner: async function* () {}, messages });
  const chat = await mount(
    html`<agent-chat style="height: 500px" .session=${session}></agent-chat>`,
  );
  await painted();
  await Promise.all(all(chat, 'stream-message').map((message) => message.updateComplete));
  await painted();
  return chat;
}

async function withControl(key: string) {
  await sendKeys({ down: 'Control' });
  await sendKeys({ press: key });
  await sendKeys({ up: 'Control' });
}

async function pasted() {
  const field = document.body.appendChild(document.createElement('textarea'));
  field.focus();
  await withControl('v');
  field.remove();
  return field.value;
}

// Only Chromium's launcher can press keys on the clipboard and emulate a medium.
const inChromium = navigator.userAgent.includes('Chrome') ? describe : describe.skip;

inChromium('copying', () => {
  it('gives a formula as its TeX, once and in its place', async () => {
    const chat = await chatOf(['Take $a^2$ and \\(b_1\\) here.\n\n$$\n\\frac{c}{d}\n$$\n\nDone.']);
    const body = one(chat, '.body');
    getSelection().setBaseAndExtent(body, 0, body, body.childNodes.length);
    await withControl('c');
    expect((await pasted()).trim().replace(/\n+/g, '\n')).to.equal(
      'Take $a^2$ and \\(b_1\\) here.\n$$\n\\frac{c}{d}\n$$\nDone.',
    );

    getSelection().setBaseAndExtent(
      body.firstChild.firstChild,
      0,
      one(chat, 'msup mi').firstChild,
      1,
    );
    await withControl('c');
    expect(await pasted()).to.equal('Take $a^2$');
    expect(body.textContent).not.to.include('$');
  });

  describe('on plain HTTP, without navigator.clipboard', () => {
    beforeEach(() => Object.defineProperty(navigator, 'clipboard', { configurable: true }));
    afterEach(() => delete navigator.clipboard && delete document.execCommand);

    async function press(chat, name: string) {
      one(chat, `button[aria-label="${name}"]`).focus();
      await sendKeys({ press: 'Enter' });
      await painted();
    }

    it('works for code, a diff and a message', async () => {
      const chat = await chatOf([reply]);
      const expected = {
        'Copy code': numbered('code '),
        'Copy patch': patch,
        'Copy message': reply,
      };
      for (const [name, text] of Object.entries(expected)) {
        await press(chat, name);
        expect(await pasted(), name).to.equal(text);
      }
    });

    it('says so if the browser refuses that too', async () => {
      document.execCommand = () => false;
      const chat = await chatOf([reply]);
      await press(chat, 'Copy code');
      expect(one(chat, 'code-block').shadowRoot.textContent).to.include('Could not copy');
    });
  });
});

inChromium('printing', () => {
  afterEach(() => emulateMedia({ media: 'screen' }));

  it('lays out every message in full, without controls, and then goes back', async () => {
    const chat = await chatOf([
      reply,
      ...Array.from({ length: 118 }, (_, i) => `**Reply** ${i}`),
      reply,
    ]);
    const awake = all(chat, 'chat-message').length;

    window.dispatchEvent(new Event('beforeprint'));
    // A browser does not wait, so all must be drawn by now.
    expect(all(chat, 'strong')).to.have.length(118);
    expect(all(chat, 'lt-diff-view').map((view) => view.textContent.includes('added 199'))).to.eql([
      true,
      true,
    ]);

    await emulateMedia({ media: 'print' });
    const { bottom } = all(chat, 'article').at(-1).getBoundingClientRect();
    expect(chat.getBoundingClientRect().bottom).to.be.at.least(bottom);
    expect(all(chat, 'code-block')[0].offsetHeight).to.be.above(200 * 15);
    expect(all(chat, 'button, textarea').filter((each) => each.checkVisibility())).to.eql([]);

    await emulateMedia({ media: 'screen' });
    window.dispatchEvent(new Event('afterprint'));
    await painted();
    expect(all(chat, 'chat-message').length).to.be.below(awake + 30);
    const { scrollTop, scrollHeight, clientHeight } = one(chat, '.scroller');
    expect(scrollTop + clientHeight).to.be.closeTo(scrollHeight, 2);
  });
});
