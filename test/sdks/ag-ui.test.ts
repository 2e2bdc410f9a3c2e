import { createRequire } from 'node:module';
import { describe, it } from 'node:test';
import { EventSchemas, RunAgentInputSchema } from '@ag-ui/core/schemas';
import { EventEncoder } from '@ag-ui/encoder';
import { expect } from 'chai';
import { httpRunner } from '#sources';
import { open, serve } from '#transports/testing/sessions.js';

// Imported as a module, one of its dependencies makes tsx pick a stray index.ts that cannot load.
const { HttpAgent } = createRequire(import.meta.url)('@ag-ui/client');

const text = (messageId, delta) => [
  { type: 'TEXT_MESSAGE_START', messageId, role: 'assistant' },
  { type: 'TEXT_MESSAGE_CONTENT', messageId, delta },
  { type: 'TEXT_MESSAGE_END', messageId },
];
const call = (toolCallId, parentMessageId) => [
  { type: 'TOOL_CALL_START', toolCallId, toolCallName: toolCallId, parentMessageId },
  { type: 'TOOL_CALL_ARGS', toolCallId, delta: '{"q": "a"}' },
  { type: 'TOOL_CALL_END', toolCallId },
];
const result = (toolCallId, content) => ({
  type: 'TOOL_CALL_RESULT',
  messageId: `of-${toolCallId}`,
  toolCallId,
  content,
});

const opening = [
  { type: 'STATE_SNAPSHOT', snapshot: { step: 1 } },
  { type: 'REASONING_START', messageId: 'r' },
  { type: 'REASONING_MESSAGE_START', messageId: 'r', role: 'reasoning' },
  { type: 'REASONING_MESSAGE_CONTENT', messageId: 'r', delta: 'Hmm' },
  { type: 'REASONING_MESSAGE_END', messageId: 'r' },
  { type: 'REASONING_ENCRYPTED_VALUE', subtype: 'message', entityId: 'r', encryptedValue: 'sig' },
  { type: 'REASONING_END', messageId: 'r' },
  ...text('m1', 'Calling.'),
  ...call('lookup', 'm1'),
  result('lookup', '{"found":1}'),
  ...call('waiting'),
];
const responseSchema = { type: 'object', properties: { approved: { type: 'boolean' } } };
const interrupt = {
  type: 'interrupt',
  interrupts: [{ id: 'i', reason: 'tool_call', toolCallId: 'waiting', responseSchema }],
};
const pending = { type: 'success', pendingToolCallIds: ['waiting'] };

/** An endpoint that checks requests and events with the official schemas. Its first run ends waiting. */
function endpoint(test, outcome) {
  let count = 0;
  return serve(test, ({ body }) => {
    const { data, error } = RunAgentInputSchema.safeParse(body);
    if (error) return Response.json({ error: error.message }, { status: 422 });
    const { threadId, runId, resume } = data;
    const later = [
      { type: 'STATE_DELTA', delta: [{ op: 'add', path: `/run${++count}`, value: true }] },
      ...(resume ? [result('waiting', 'Decided')] : []),
      ...text(`m${count}`, 'Done.'),
    ];
    const events = [
      { type: 'RUN_STARTED', threadId, runId },
      ...(count === 1 ? opening : later),
      { type: 'RUN_FINISHED', threadId, runId, ...(count === 1 && { outcome }) },
    ];
    const encoder = new EventEncoder();
    const headers = { 'content-type': encoder.getContentType() };
    return new Response(events.map((event) => encoder.encode(EventSchemas.parse(event))).join(''), {
      headers,
    });
  });
}

const comparable = (requests) => requests.map(({ body }) => ({ ...body, runId: 'any' }));
const tools = [{ name: 'waiting', description: 'Runs in the page', parameters: {} }];

describe("our requests and those of AG-UI's client", () => {
  const scenarios = {
    'an approval': { outcome: interrupt, decision: { approved: true } },
    'a denial': { outcome: interrupt, decision: { approved: false, reason: 'Not now' } },
    'a tool in the page': { outcome: pending },
  };
  for (const [name, { outcome, decision }] of Object.entries(scenarios)) {
    it(`are equal after ${name}, and on the next turn`, async (test) => {
      const [theirs, ours] = await Promise.all([endpoint(test, outcome), endpoint(test, outcome)]);

      const agent = new HttpAgent({ url: theirs.url, threadId: 'chat-1' });
      agent.addMessage({ id: 'u1', role: 'user', content: 'Hi' });
      await agent.runAgent({ tools });
      if (!decision)
        agent.addMessage({
          id: 'waiting-result',
          role: 'tool',
          toolCallId: 'waiting',
          content: '{"here":1}',
        });
      await agent.runAgent({
        tools,
        resume: decision && [{ interruptId: 'i', status: 'resolved', payload: decision }],
      });
      agent.addMessage({ id: 'u2', role: 'user', content: 'Thanks' });
      await agent.runAgent({ tools });

      const runner = httpRunner({ url: ours.url, backend: 'ag-ui', tools });
      const chat = open(test, { runner, tools: { waiting: () => ({ here: 1 }) } });
      await chat.session.send({ id: 'u1', text: 'Hi' });
      if (decision) await chat.session.answer((await chat.asked()).id, decision);
      expect(await chat.ended()).to.include({ text: 'Calling.Done.', outcome: 'done' });
      await chat.say({ id: 'u2', text: 'Thanks' });

      expect(comparable(ours.requests)).to.deep.equal(comparable(theirs.requests));
      expect(new Set(ours.requests.map(({ body }) => body.runId)).size).to.equal(3);
      expect(chat.now().info.state).to.deep.equal(agent.state);
    });
  }
});

describe('a stock AG-UI endpoint', () => {
  const image = { url: 'data:image/png;base64,AAAA', mediaType: 'image/png' };
  for (const files of [[], [image]]) {
    it(`works with nothing but its address, with ${files.length} attachments`, async (test) => {
      const chat = open(test, { runner: httpRunner((await endpoint(test, interrupt)).url) });
      await chat.session.send({ text: 'Hi', files });
      const ask = await chat.asked();
      expect(ask).to.deep.include({ name: 'waiting', input: { q: 'a' } });
      await chat.session.answer(ask.id, { approved: true });
      expect((await chat.ended()).text).to.equal('Calling.Done.');
      expect(await chat.say('Thanks')).to.include({ text: 'Done.', outcome: 'done' });
    });
  }
});
