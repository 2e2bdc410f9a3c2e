// The default budget, against models that never stop, and against a long run that is honest.
import { json } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { describe, it } from 'node:test';
import { expect } from 'chai';
import { createAgent, createRoster, openaiModel } from '#agent';
import { chatWith, partsOf, textOf } from '#agent/testing/chat.js';
import { emptyConversation } from '#core';
import { memoryStore } from '#hub';
import { memoryWorkspace } from '#patch';
import { serveOnLoopback } from '../support/loopback.js';
import { until } from '../support/until.js';
import { tool } from './session.js';

const chunk = (delta, finish_reason = null) =>
  `data: ${JSON.stringify({ id: 'c', choices: [{ index: 0, delta, finish_reason }] })}\n\n`;
const ending = (reason) => `${chunk({}, reason)}data: [DONE]\n\n`;
const callOf = (index, name, input) =>
  chunk({
    tool_calls: [{ index, id: `c${index}`, function: { name, arguments: JSON.stringify(input) } }],
  });

const runaways = {
  *'400 model calls'() {
    yield callOf(0, 'agent', { task: 'Hand it on' }) + ending('tool_calls');
  },
  *'5,000 tool calls'() {
    for (let index = 0; ; index++) yield callOf(index, 'list', {});
  },
  *'10 MB written by the model'() {
    for (;;) yield chunk({ content: 'word '.repeat(10_000) });
  },
};
const idle = (engine) => until(() => !engine.conversation.run, 'the end of the run', 200_000);

describe('the default budget', () => {
  for (const [limit, runaway] of Object.entries(runaways)) {
    it(`ends a run at ${limit}, and the next prompt works`, async (test) => {
      let reply = runaway;
      let open = 0;
      const { url, close } = await serveOnLoopback(async (request, response) => {
        await json(request);
        open++;
        response.setHeader('content-type', 'text/event-stream');
        await pipeline(reply(), response).catch(() => undefined);
        open--;
      });
      const roster = createRoster({
        store: memoryStore(),
        workspace: 'here',
        openPlace: () => ({ workspace: memoryWorkspace({}) }),
        model: () => openaiModel({ model: 'test-model', baseUrl: url }),
      });
      const engine = await roster.createEngine({ id: 's', conversation: emptyConversation });
      test.after(() => (engine.close(), close()));
      const { start, send } = chatWith(engine);
      await start('Go');
      await idle(engine);
      expect(engine.conversation.messages.at(-1).parts.at(-1).text).to.include(`of ${limit}.`);
      await until(() => open === 0);

      reply = () => [chunk({ content: 'Fine.' }), ending('stop')];
      expect(textOf(await send('Again'))).to.equal('Fine.');
    });
  }

  it('allows 3,000 reads of 20 KB, ten to a step, with the summaries between them', async () => {
    let calls = 0;
    function* model({ tools }) {
      yield { type: 'message.start' };
      if (tools.length === 0 || calls === 3000)
        return yield { type: 'message.delta', kind: 'text', delta: 'Done.' };
      do {
        const callId = `c${++calls}`;
        yield* [
          { type: 'tool.start', callId, name: 'read' },
          { type: 'tool.ready', callId, input: {} },
        ];
      } while (calls % 10);
    }
    const tools = [tool('read', () => 'a line of the file.\n'.repeat(1024), { kind: 'read' })];
    const { engine, start } = chatWith(createAgent({ model, tools, maxIterations: 1000 }));
    await start('Go');
    await idle(engine);
    const reply = engine.conversation.messages.at(-1);
    expect(partsOf(reply, 'tool').filter(({ state }) => state === 'done')).to.have.length(3000);
    expect(reply.parts.at(-1).text).to.equal('Done.');
  });
});
