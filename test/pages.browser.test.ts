import { expect } from 'chai';
import { html } from 'lit';
import { call, key, result, runningChat, text, thought } from '#elements/testing/chat.js';
import { all, focused, mount, one, painted, press, textOf, until } from '#elements/testing/dom.js';

const answer =
  '# Title\n\nSome **bold** words.\n\n- One\n- Two\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\nEnd';

async function busyChat() {
  const view = await runningChat();
  await view.emit(thought('Hm'), ...call('a'), result('a'), text(answer));
  await until(() => textOf(view.chat).includes('End'));
  return view;
}

/** Sends, streams and stops by keyboard, wherever the chat now is. */
async function expectToWork({ chat, session, send, emit, field, prompts }) {
  await emit(text(' and more'));
  await until(() => textOf(chat).includes('End and more'));
  field.focus();
  await key('Escape');
  await until(() => textOf(chat).includes('[interrupted]'));
  await send('Again');
  await until(() => prompts().length === 2);
  expect(focused()).to.equal(field);
  await press(chat, 'Stop');
  await until(() => !session.state.conversation.run);
}

// The default of 250 is used up by the kit's own modules.
performance.setResourceTimingBufferSize(10_000);

describe('a chat in a page that is not ours', () => {
  beforeEach(() => performance.clearResourceTimings());
  afterEach(() => (document.adoptedStyleSheets = []));

  function addStyles(css: string) {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    document.adoptedStyleSheets = [sheet];
    return painted();
  }

  const resets = {
    'a common reset': `
      *, ::before, ::after { box-sizing: border-box; margin: 0; padding: 0; border: 0 solid }
      button, textarea, table, ul, h1, p, strong, svg { all: unset !important }`,
    'inherited text styles': `
      main {
        font: italic small-caps 900 40px/3 serif; color: red; letter-spacing: 5px; word-spacing: 9px;
        text-align: right; text-indent: 30px; text-transform: uppercase; white-space: pre;
        text-shadow: 1px 1px red;
      }`,
  };
  for (const [name, css] of Object.entries(resets)) {
    it(`looks the same under ${name}`, async () => {
      const view = await busyChat();
      await view.finish();
      const properties = ['color', 'font', 'text-align', 'text-shadow', 'width', 'height'];
      const looks = () =>
        all(one(view.chat, 'stream-message'), 'h1, p, li, td')
          .concat(view.field, one(view.chat, 'tool-row'))
          .map((part) =>
            properties.map((name) => getComputedStyle(part).getPropertyValue(name)).join(),
          );
      const before = looks();
      await addStyles(css);
      expect(looks()).to.deep.equal(before);
    });
  }

  it('works after `all: unset` on every element', async () => {
    const view = await busyChat();
    await addStyles('main * { all: unset }');
    const field = view.field.getBoundingClientRect();
    expect(field.width).to.be.above(200);
    expect(field.top).to.be.at.least(view.scroller.getBoundingClientRect().bottom);
    await expectToWork(view);
  });

  it('works inside another shadow root', async () => {
    const view = await busyChat();
    (await mount(html`<div></div>`)).attachShadow({ mode: 'open' }).append(view.chat);
    await expectToWork(view);
  });

  it('works in a modal dialog, where Escape stops a run before it closes the dialog', async () => {
    const view = await busyChat();
    const dialog = await mount<HTMLDialogElement>(html`<dialog style="width: 500px"></dialog>`);
    dialog.append(view.chat);
    dialog.showModal();
    await expectToWork(view);
    expect(dialog.open).to.be.true;
    view.field.focus();
    await key('Escape');
    await until(() => !dialog.open);
  });

  it('keeps its run, its draft and what came meanwhile when it is moved', async () => {
    const view = await busyChat();
    const composer = one<HTMLElementTagNameMap['prompt-composer']>(view.chat, 'prompt-composer');
    composer.value = 'A draft';
    view.chat.remove();
    await view.emit(text(' of one. End'));
    (await mount(html`<div></div>`)).append(view.chat);
    await until(() => textOf(view.chat).includes('End of one. End'));
    expect(view.field.value).to.equal('A draft');
    composer.value = '';
    await expectToWork(view);
  });

  it('requests no address that a model or a tool names', async () => {
    const view = await runningChat();
    const address = `${location.origin.replace('127.0.0.1', 'localhost')}/named-by-the-model`;
    await view.emit(
      ...call('a'),
      result('a', `<img src="${address}">`),
      { type: 'file', mediaType: 'image/png', url: address },
      text(
        `![a](${address}) [b](${address}) <img src="${address}">\n\n$x^2$\n\n\`\`\`js\nlet a\n\`\`\`\n\nEnd`,
      ),
    );
    await view.finish();
    await until(() => one(view.chat, 'math') && one(view.chat, '[class*=keyword]'));
    expect(all(view.chat, '[src], link, iframe, object')).to.deep.equal([]);
    const requested = performance
      .getEntriesByType('resource')
      .map(({ name }) => new URL(name).origin);
    expect([...new Set(requested)]).to.deep.equal([location.origin]);
  });
});
