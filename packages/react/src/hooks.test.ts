import { convertToModelMessages, jsonSchema, streamText } from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import { expect } from 'chai';
import { json } from 'node:stream/consumers';
import { after, before, beforeEach, describe, it } from 'node:test';
import { launchBrowser } from '../../../test/support/browser.js';
import { serveOnLoopback } from '../../../test/support/loopback.js';
import { until } from '../../../test/support/until.js';
import { pageScript } from './testing/script.js';
import type * as harness from './testing/page.js';

declare const kit: typeof harness;
declare const app;

let browser,
  page,
  site,
  script: string,
  errors: string[] = [],
  bodies,
  streams;

/** A real AI SDK route. The prompt names the tool to call, and "slow" leaves the stream open. */
async function route(request, response) {
  if (request.method === 'GET') return response.setHeader('content-type', 'text/html').end();
  const body = await json(request);
  bodies.push(body);
  const messages = await convertToModelMessages(body.messages);
  const last = messages.at(-1);
  const said = last.role === 'user' ? last.content.at(-1).text : 'result';
  if (said === 'fail' && body.trigger === 'submit-message')
    return response.writeHead(500).end('No luck');
  function start(stream) {
    streams.push(stream);
    const isCall = said === 'pay' || said === 'pick';
    if (isCall) {
      stream.enqueue({
        type: 'tool-call',
        toolCallId: `c${bodies.length}`,
        toolName: said,
        input: '{}',
      });
    } else {
      stream.enqueue({ type: 'text-start', id: 't' });
      stream.enqueue({ type: 'text-delta', id: 't', delta: `Reply ${bodies.length}` });
    }
    if (said === 'slow') return;
    const finishReason = { unified: isCall ? 'tool-calls' : 'stop' };
    stream.enqueue({ type: 'finish', finishReason, usage: { inputTokens: {}, outputTokens: {} } });
    stream.close();
  }
  const inputSchema = jsonSchema({ type: 'object' });
  streamText({
    model: new MockLanguageModelV3({
      doStream: async () => ({ stream: new ReadableStream({ start }) }),
    }),
    messages,
    tools: {
      pay: { inputSchema, needsApproval: true, execute: () => 'Paid' },
      pick: { inputSchema },
    },
  }).pipeUIMessageStreamToResponse(response);
}

before(async () => {
  [script, browser, site] = await Promise.all([
    pageScript(),
    launchBrowser(),
    serveOnLoopback(route),
  ]);
  page = await browser.newPage();
  page.on('pageerror', (error) => errors.push(error.message));
  await page.goto(site.url);
  await page.addScriptTag({ content: script });
});
beforeEach(() => void ([errors, bodies, streams] = [[], [], []]));
after(() => (site?.close(), browser?.close()));

describe('what components offer', () => {
  it('reaches the chat around it, a given session or every chat, while it is mounted', async () => {
    const seen = await page.evaluate(async () => {
      const open = () =>
        kit.createSession({
          async *runner({ context, tools }) {
            const names = [
              ...context!.map(({ value }) => value),
              ...tools!.map(({ name }) => name),
            ];
            yield { type: 'message.delta', kind: 'text', delta: `[${names.sort()}]` };
          },
        });
      function Offer({ value, ...options }) {
        kit.useAgentContext({ description: 'A value', value }, options);
        kit.useAgentTool({ name: value.toUpperCase(), run() {} }, options);
        return null;
      }
      async function ask(session) {
        await new Promise((resolve) => setTimeout(resolve));
        await session.send('Go');
        while (session.state.conversation.run) await new Promise(requestAnimationFrame);
        return session.state.conversation.messages.at(-1).parts[0].text;
      }
      const [first, second, third] = [open(), open(), open()];
      const show = (session, cart) =>
        kit.show([
          cart && kit.h(Offer, { key: 1, value: cart }),
          kit.h(Offer, { key: 2, value: 'given', session: second }),
          kit.h(Offer, { key: 3, value: 'never', session: undefined }),
          kit.h(Offer, { key: 4, value: 'off', enabled: false }),
          kit.h(
            kit.AgentSession,
            { key: 5, session },
            kit.h(kit.AgentChat, { session }, kit.h(Offer, { value: 'in' })),
          ),
          kit.h(kit.AgentSession, { key: 6, session: second }),
        ]);
      show(first, 'a');
      const seen = [await ask(first), await ask(second)];
      show(third, 'b');
      seen.push(await ask(third), await ask(first));
      show(third, undefined);
      return [...seen, await ask(third)];
    });
    expect(seen).to.deep.equal([
      '[A,IN,a,in]',
      '[A,GIVEN,a,given]',
      '[B,IN,b,in]',
      '[]',
      '[IN,in]',
    ]);
    expect(errors).to.deep.equal([]);
  });

  it('calls the callbacks of the latest render, and shows a tool the state that one set', async () => {
    const log = await page.evaluate(async () => {
      const log: unknown[] = [];
      let session;
      function Chat({ name }) {
        const [count, setCount] = kit.useState(0);
        session = kit.useSession({
          async *runner(request, { ask, prepareRequest }) {
            log.push(name, await prepareRequest!(request));
            for (const [id, tool] of [name, 'add', 'add'].entries())
              log.push((await ask({ id: `${id}`, kind: 'tool', name: tool })).output);
            log.push(request.context![0]!.value);
            yield { type: 'message.delta', kind: 'text', delta: 'Done' };
          },
          prepareRequest: () => ({ body: { name } }),
          tools: { [name]: () => `${name} ran` },
          onFinish: () => log.push(`${name} finished`),
        }).session;
        kit.useAgentContext({ description: 'Count', value: count }, { session });
        kit.useAgentTool({ name: 'add', run: () => (setCount(count + 1), count) }, { session });
        return null;
      }
      kit.show(kit.h(Chat, { name: 'old' }));
      while (!session) await new Promise(requestAnimationFrame);
      kit.show(kit.h(Chat, { name: 'new' }));
      await session.send('Go');
      while (session.state.conversation.run) await new Promise(requestAnimationFrame);
      return log;
    });
    expect(log).to.deep.equal([
      'new',
      { body: { name: 'new' } },
      'new ran',
      0,
      1,
      2,
      'new finished',
    ]);
  });
});

describe('useChatSession over the real useChat', () => {
  const mount = (sendsByItself = false) =>
    page.evaluate((sendsByItself) => {
      function Chat({ hasTool }) {
        const rule = kit.lastAssistantMessageIsCompleteWithToolCalls;
        const chat = kit.useChat(sendsByItself ? { sendAutomaticallyWhen: rule } : {});
        const session = kit.useChatSession(chat);
        kit.useAgentContext({ description: 'Cart', value: ['mug'] });
        kit.useAgentTool({ name: 'pick', run: () => 'Blue' }, { enabled: hasTool });
        globalThis.app = { chat, session, addTool: () => kit.show(kit.h(Chat, { hasTool: true })) };
        return kit.h(kit.AgentChat, { session });
      }
      kit.show(kit.h(Chat, { hasTool: false }));
    }, sendsByItself);
  async function send(text: string) {
    await page.locator('textarea').fill(text);
    await page.keyboard.press('Enter');
  }
  const see = (hasText: string) => page.locator('stream-message', { hasText }).waitFor();
  const press = (name: string | RegExp) => page.getByRole('button', { name }).last().click();
  const idle = () => page.waitForFunction(() => !app.session.state.conversation.run);

  it('streams without touching the history, queues, stops, fails and tries again', async () => {
    await mount();
    await send('Hello');
    await see('Reply 1');
    expect(bodies[0].context).to.deep.equal([{ description: 'Cart', value: '["mug"]' }]);
    await send('slow');
    await see('Reply 2');
    await page.evaluate(() => (globalThis.earlier = app.session.state.conversation));
    streams[1].enqueue({ type: 'text-delta', id: 't', delta: ' goes on' });
    await see('Reply 2 goes on');
    const kept = await page.evaluate(() => {
      const [{ messages, live }, { earlier }] = [app.session.state.conversation, globalThis];
      return [messages === earlier.messages, live.parts[0] === earlier.live.parts[0]];
    });
    expect(kept).to.deep.equal([true, true]);

    await send('fail');
    await page.locator('prompt-queue', { hasText: 'fail' }).waitFor();
    expect(bodies).to.have.length(2);
    await send('Behind');
    await page.evaluate(() => app.session.stop());
    await page.getByText('No luck').first().waitFor();
    await page.getByText('[interrupted]').waitFor();
    await page.getByText('The queue is paused.').waitFor();
    await press('Retry');
    await see('Reply 4');
    await see('Reply 5');
    await idle();
    await page.evaluate(() => {
      const replaces = app.chat.messages[0].id;
      return app.session.send({ text: 'Edited', replaces });
    });
    await see('Reply 6');
    expect(await page.evaluate(() => app.chat.messages.length)).to.equal(2);
    expect(errors).to.deep.equal([]);
  });

  for (const sendsByItself of [false, true]) {
    it(`waits for approvals and tools, and sends each answer once${sendsByItself ? ', by the SDK' : ''}`, async () => {
      await mount(sendsByItself);
      await send('pay');
      await page
        .locator('approval-card')
        .getByRole('button', { name: /^(Allow|Approve)/ })
        .click();
      await see('Reply 2');
      await idle();
      await send('pick');
      await page.locator('tool-activity', { hasText: /waiting/i }).waitFor();
      expect(await page.getByText(/interrupted/i).count()).to.equal(0);
      await page.evaluate(() => app.addTool());
      await see('Reply 4');
      await idle();
      const outputs = await page.evaluate(() =>
        app.chat.messages.flatMap(({ parts }) => parts.flatMap(({ output }) => output ?? [])),
      );
      expect([outputs, bodies.length, errors]).to.deep.equal([['Paid', 'Blue'], 4, []]);
    });
  }

  it('leaves a history that the route accepts, after Stop at a call that waits', async () => {
    await mount(true);
    for (const tool of ['pay', 'pick']) {
      await send(tool);
      await page.waitForFunction(() => app.session.state.conversation.asks.length > 0);
      await press(/^Stop/);
      await idle();
    }
    await page.evaluate(() => void app.chat.sendMessage({ text: 'From the application' }));
    await see('Reply 3');
    await until(() => streams.length === 3);
    const states = await page.evaluate(() =>
      app.session.state.conversation.messages.flatMap(({ parts }) =>
        parts.flatMap(({ state }) => state ?? []),
      ),
    );
    expect(states).to.deep.equal(['interrupted', 'interrupted']);
  });
});
