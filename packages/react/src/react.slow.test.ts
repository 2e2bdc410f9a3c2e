import { expect } from 'chai';
import { after, before, beforeEach, describe, it } from 'node:test';
import { createElement } from 'react';
import { renderToString } from 'react-dom/server';
import { publicElements } from '../../../scripts/lib/public-elements.mjs';
import { launchBrowser } from '../../../test/support/browser.js';
import * as wrappers from './index.js';
import type * as harness from './testing/page.js';
import { pageScript } from './testing/script.js';

declare const kit: typeof harness;

function serverMarkup() {
  function Chat() {
    const { session, state } = wrappers.useSession(() => expect.fail('A session was opened.'));
    const props = { session, className: 'wide', paused: true };
    return createElement(wrappers.AgentChat, props, createElement('p', null, state.connection));
  }
  return renderToString(createElement(Chat));
}

describe('liveturn/react on the server', () => {
  it('wraps every element', () => {
    for (const { name, tagName } of publicElements()) {
      expect(renderToString(createElement(wrappers[name]))).to.equal(`<${tagName}></${tagName}>`);
    }
  });

  it('renders without opening a session', () => {
    expect(serverMarkup()).to.equal('<agent-chat class="wide"><p>connecting</p></agent-chat>');
  });
});

describe('liveturn/react under StrictMode', () => {
  let browser, page, script: string, errors: string[];

  before(async () => {
    script = await pageScript();
    browser = await launchBrowser();
  });
  beforeEach(async () => {
    await page?.close();
    page = await browser.newPage();
    errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    await page.addScriptTag({ content: script });
  });
  after(() => browser?.close());

  it('keeps one session open, replaces it for new deps, and closes it on unmounting', async () => {
    const steps = await page.evaluate(() => {
      function Chat({ id }) {
        const { session } = kit.useSession(() => kit.open(), { deps: [id] });
        return kit.h(kit.AgentChat, { session });
      }
      return [{ id: 1 }, { id: 1 }, { id: 2 }, null].map((props) => {
        kit.show(props && kit.h(Chat, props));
        return kit.connections().flatMap((state, index) => (state === 'closed' ? [] : [index]));
      });
    });
    expect(steps.map((open) => open.length)).to.deep.equal([1, 1, 1, 0]);
    expect(steps[1]).to.deep.equal(steps[0]);
    expect(steps[2]).not.to.deep.equal(steps[1]);
    expect(errors).to.deep.equal([]);
  });

  it('renders only when the selection changes, and leaves a given session open', async () => {
    const result = await page.evaluate(async () => {
      const session = kit.open();
      let renders = 0;
      function Status() {
        renders++;
        return String(
          kit.useSession(session, { select: (state) => !!state.conversation.run }).state,
        );
      }
      kit.show(kit.h(Status));
      await session.send('Go');
      while (document.body.innerText !== 'true') await new Promise(requestAnimationFrame);
      renders = 0;
      for (const delta of 'abc') {
        kit.output.next({ type: 'message.delta', kind: 'text', delta });
        await new Promise(requestAnimationFrame);
      }
      kit.show(null);
      return [renders, ...kit.connections()];
    });
    expect(result).to.deep.equal([0, 'online']);
  });

  it('hydrates what the server rendered', async () => {
    await page.evaluate((markup) => {
      function Chat() {
        const { session, state } = kit.useSession(kit.open);
        const props = { session, className: 'wide', paused: true };
        return kit.h(kit.AgentChat, props, kit.h('p', null, state.connection));
      }
      document.body.innerHTML = `<main>${markup}</main>`;
      kit.hydrateRoot(document.querySelector('main')!, kit.h(Chat));
    }, serverMarkup());
    await page.locator('agent-chat[paused]', { hasText: 'online' }).waitFor();
    expect(errors).to.deep.equal([]);
  });

  it('keeps a draft over a render, and gives a removed prop its default back', async () => {
    const result = await page.evaluate(() => {
      const ref = kit.createRef<HTMLElementTagNameMap['prompt-composer']>();
      kit.show(kit.h(kit.PromptComposer, { ref, value: 'a', commands: [{ name: 'help' }] }));
      ref.current!.value = 'a draft';
      kit.show(kit.h(kit.PromptComposer, { ref, value: 'a' }));
      return [ref.current!.value, ref.current!.commands];
    });
    expect(result).to.deep.equal(['a draft', []]);
  });

  it('tells the latest listener, once, of every event in the manifest', async () => {
    const types = new Set(
      publicElements().flatMap(({ events = [] }) => events.map(({ name }) => name)),
    );
    const heard = await page.evaluate(
      (types) => {
        const heard: string[] = [];
        for (const type of types) {
          const name = `on${type[3].toUpperCase()}${type.slice(4)}`;
          kit.show(kit.h(kit.AgentSession, { [name]: () => heard.push('stale') }));
          kit.show(kit.h(kit.AgentSession, { [name]: (event) => heard.push(event.type) }));
          document.querySelector('agent-session')!.dispatchEvent(new Event(type));
        }
        return heard;
      },
      [...types],
    );
    expect(heard).to.deep.equal([...types]);
  });

  it('draws a header and a footer for each message, and takes actions', async () => {
    await page.evaluate(async () => {
      const view =
        (words) =>
        ({ message }) =>
          kit.h('p', null, `${words} ${message.role}`);
      const renderers = { header: view('Above'), footer: view('Below') };
      const actions = () => [{ id: 'save', label: 'Save', run() {} }];
      const session = kit.open();
      kit.show(kit.h(kit.AgentChat, { session, renderers, actions }));
      await session.send('Go');
    });
    for (const words of ['Above user', 'Below assistant', 'Save'])
      await page.getByText(words).waitFor();
  });

  it("draws a tool with the application's context and state, beside one that throws", async () => {
    await page.evaluate(async () => {
      const Unit = kit.createContext('none');
      function Weather({ call }) {
        const [clicks, setClicks] = kit.useState(0);
        const label = `${call.output} ${kit.useContext(Unit)} ${clicks}`;
        return kit.h('button', { onClick: () => setClicks(clicks + 1) }, label);
      }
      function Broken(): never {
        throw new Error('Broken on purpose');
      }
      const session = kit.open();
      globalThis.showIn = (value) => {
        const renderers = { tools: { weather: Weather, broken: Broken } };
        kit.show(kit.h(Unit, { value }, kit.h(kit.AgentChat, { session, renderers })));
      };
      globalThis.showIn('°C');
      await session.send('Go');
      kit.output.next({ type: 'tool.start', callId: 'a', name: 'broken' });
      kit.output.next({ type: 'tool.start', callId: 'b', name: 'weather' });
    });
    await page.getByRole('button', { name: 'undefined °C 0' }).click();
    await page.evaluate(() => {
      kit.output.next({ type: 'tool.end', callId: 'b', output: 18 });
      globalThis.showIn('°F');
    });
    await page.getByRole('button', { name: '18 °F 1' }).waitFor();
    expect(errors.join()).to.include('Broken on purpose');
  });

  it('lets a component answer its call, and brings the default card back if it throws', async () => {
    await page.evaluate(async () => {
      function Confirm({ call, answer, session }) {
        if (call.callId === 'b') throw new Error('Broken on purpose');
        const onClick = () => answer({ approved: true, output: session.id });
        return kit.h('button', { onClick }, 'Pay');
      }
      const session = kit.createSession({
        id: 'mine',
        async *runner(_, { ask }) {
          for (const callId of ['a', 'b']) {
            yield { type: 'tool.start', callId, name: 'pay' };
            const { output } = await ask({ id: callId, kind: 'approval', callId });
            yield { type: 'message.delta', kind: 'text', delta: `Paid in ${output}.` };
          }
        },
      });
      const renderers = { tools: { pay: Confirm }, answers: ['pay'] };
      kit.show(kit.h(kit.AgentChat, { session, renderers }));
      await session.send('Go');
    });
    const allow = page.getByRole('button', { name: 'Allow', exact: true });
    await page.locator('tool-row').getByText('Waiting for you').waitFor();
    expect(await allow.count()).to.equal(0);
    await page.getByRole('button', { name: 'Pay', exact: true }).click();
    await page.getByText('Paid in mine.').waitFor();
    await page.locator('tool-row').getByText('Needs approval').waitFor();
    await allow.click();
  });
});
