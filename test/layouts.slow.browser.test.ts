import { expect } from 'chai';
import { html, render } from 'lit';
import { createSession } from '#core';
import { history, paragraphs, text } from '#elements/testing/chat.js';
import { one, painted, until } from '#elements/testing/dom.js';
import { isOnScreen } from '#elements/testing/on-screen.js';

/** The element goes into `#parent`. */
const parents = {
  'a bare page': '<div id="parent"></div>',
  'a parent with a height': '<div id="parent" style="height: 400px; overflow: hidden"></div>',
  'a flex row': '<div id="parent" style="display: flex"><nav>Menu</nav></div>',
  'a flex column with a height':
    '<div id="parent" style="display: flex; flex-direction: column; height: 400px"><h1>Help</h1></div>',
  'a flex column with a minimum height':
    '<div id="parent" style="display: flex; flex-direction: column; min-height: 90vh"></div>',
  'a grid that centres': '<div id="parent" style="display: grid; place-items: center"></div>',
  'a parent that shrinks to fit': '<div id="parent" style="position: fixed; top: 0"></div>',
  'a parent with only max-height':
    '<div id="parent" style="max-height: 360px; padding: 12px; overflow: hidden"></div>',
  'a wrapper in a parent with max-height':
    '<div style="max-height: 400px; overflow: auto"><h2>Help</h2><div id="parent"></div></div>',
  'a dialog': '<dialog id="parent"></dialog>',
  'a dialog with a height': '<dialog id="parent" style="height: 400px"></dialog>',
};

const pageStyles = {
  'no styles': '',
  'a common reset': '*, ::before, ::after { box-sizing: border-box; margin: 0; border: 0 solid }',
  'a reset of everything': '#parent > * { all: unset; display: revert }',
  'display: block': '#parent > * { display: block }',
};

const patch = '--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-before\n+afterwards\n';
const tool = { type: 'tool', id: '0', callId: 'a', name: 'lookup', state: 'running' };

/** Each element, with words of it that must be seen. */
const elements = {
  'stream-message': [html`<stream-message text="Some words"></stream-message>`, 'Some words'],
  'code-block': [html`<code-block .code=${'some code'}></code-block>`, 'some code'],
  'diff-panel': [html`<diff-panel .patch=${patch}></diff-panel>`, 'afterwards'],
  'patch-review': [
    html`<patch-review
      .patches=${[{ id: 'p', number: 1, status: 'pending', text: patch }]}
    ></patch-review>`,
    'a.txt',
  ],
  'approval-card': [
    html`<approval-card .ask=${{ id: 'a', kind: 'approval', diffs: [{ patch }] }}></approval-card>`,
    'afterwards',
  ],
  'chat-message': [html`<chat-message .message=${history(2)[1]}></chat-message>`, 'Message 1.'],
  'thinking-strip': [html`<thinking-strip text="Musing" mode="open"></thinking-strip>`, 'Musing'],
  'tool-row': [html`<tool-row .tool=${tool}></tool-row>`, 'Lookup'],
  'tool-activity': [html`<tool-activity .parts=${[tool]}></tool-activity>`, 'Lookup'],
  'turn-status': [html`<turn-status model="some-model"></turn-status>`, 'some-model'],
  'stop-button': [html`<stop-button active></stop-button>`, 'Stop'],
};

function isUsable(control: Element) {
  const { x, y, width, height } = control.getBoundingClientRect();
  const root = control.getRootNode() as ShadowRoot;
  return width > 100 && root.elementFromPoint(x + width / 2, y + height / 2) === control;
}

for (const [parentName, markup] of Object.entries(parents)) {
  describe(`in ${parentName}`, () => {
    const page = document.createElement('div');
    afterEach(() => page.remove());

    /** Shows the template under each of the page styles in turn. */
    async function* placed(template) {
      for (const [styleName, styles] of Object.entries(pageStyles)) {
        page.innerHTML = `<style>body { margin: 0 } ${styles}</style>${markup}`;
        document.body.append(page);
        const parent = page.querySelector<HTMLElement>('#parent')!;
        render(template, parent);
        page.querySelector('dialog')?.showModal();
        await painted();
        const expectSeen = (words: string) =>
          until(() => isOnScreen(words)).catch(() =>
            expect.fail(`"${words}" is not on screen, with ${styleName}`),
          );
        yield { element: parent.lastElementChild!, expectSeen, styleName };
      }
    }

    it('agent-chat shows the prompt, the reply and the composer, and follows a long reply', async () => {
      for await (const { element, expectSeen, styleName } of placed(
        html`<agent-chat></agent-chat>`,
      )) {
        const replies = ['The reply', `${paragraphs(60)}The end`];
        const session = createSession({ runner: () => [text(replies.shift()!)] });
        Object.assign(element, { session });
        await session.send('The prompt');
        await expectSeen('The prompt');
        await expectSeen('The reply');
        await session.send('More');
        await expectSeen('The end');
        expect(isUsable(one(element, 'textarea')), `the composer, with ${styleName}`).to.be.true;
      }
    });

    it('chat-transcript shows its last message', async () => {
      // With no limit on its height, a long transcript is part of the page, which scrolls.
      const count = /[ "](max-)?height|dialog/.test(markup) ? 40 : 2;
      const template = html`<chat-transcript .messages=${history(count)}></chat-transcript>`;
      for await (const { expectSeen } of placed(template)) {
        await expectSeen(`Message ${count - 1}.`);
      }
    });

    it('prompt-composer has a field to write in', async () => {
      for await (const { element, styleName } of placed(
        html`<prompt-composer></prompt-composer>`,
      )) {
        expect(isUsable(one(element, 'textarea')), styleName).to.be.true;
      }
    });

    for (const [tag, [template, words]] of Object.entries(elements)) {
      it(`${tag} is on screen`, async () => {
        for await (const { expectSeen } of placed(template)) await expectSeen(words);
      });
    }
  });
}
