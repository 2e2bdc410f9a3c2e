import { describe, it } from 'node:test';
import * as ai from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import { expect } from 'chai';
import { z } from 'zod';
import { httpRunner, toMessages, toResponse } from '#sources';
import { open, serve, until } from '#transports/testing/sessions.js';
import { read } from '#protocols/testing/streams.js';

const usage = { inputTokens: { total: 3 }, outputTokens: { total: 4 } };
const finish = (unified) => ({ type: 'finish', finishReason: { unified }, usage });
const block = (kind, delta, providerMetadata) => [
  { type: `${kind}-start`, id: '0' },
  { type: `${kind}-delta`, id: '0', delta },
  { type: `${kind}-end`, id: '0', providerMetadata },
];
const call = (toolName) => ({
  type: 'tool-call',
  toolCallId: `call-${toolName}`,
  toolName,
  input: '{"q":"a"}',
  providerMetadata: { test: { n: 1 } },
});

/** A model that thinks and calls the tools that the prompt names, and answers once it has results. */
function scriptedModel() {
  return new MockLanguageModelV3({
    async doStream({ prompt }) {
      const last = prompt.at(-1);
      const names =
        last.role === 'user'
          ? (last.content.at(-1).text.match(/lookup|guarded|inPage|broken/g) ?? [])
          : [];
      const chunks = [
        ...block('reasoning', 'Hmm', { test: { signature: 'sig' } }),
        { type: 'source', sourceType: 'url', id: 's', url: 'https://example.com' },
        ...block('text', names.length > 0 ? 'Calling.' : 'Done.'),
        ...names.map(call),
        finish(names.length > 0 ? 'tool-calls' : 'stop'),
      ];
      return {
        stream: ai.simulateReadableStream({ chunks, initialDelayInMs: null, chunkDelayInMs: null }),
      };
    },
  });
}

const inputSchema = z.object({ q: z.string() });
const tools = {
  lookup: ai.tool({ inputSchema, execute: async () => ({ found: 1 }) }),
  broken: ai.dynamicTool({ inputSchema, execute: () => Promise.reject(new Error('Boom')) }),
  guarded: ai.tool({ inputSchema, needsApproval: true, execute: async () => 'Ran' }),
  inPage: ai.tool({ inputSchema }),
};

/** The route from the SDK's own guide. */
const stockRoute = (test) =>
  serve(test, async ({ body }, count) => {
    const messages = await ai.validateUIMessages({ messages: body.messages });
    return ai
      .streamText({
        model: scriptedModel(),
        tools,
        stopWhen: ai.stepCountIs(5),
        messages: await ai.convertToModelMessages(messages),
      })
      .toUIMessageStreamResponse({
        originalMessages: messages,
        generateMessageId: () => `reply-${count}`,
        sendSources: true,
        messageMetadata: ({ part }) =>
          part.type === 'start' ? { seen: { [count]: true } } : undefined,
      });
  });

class Chat extends ai.AbstractChat {
  constructor(api, options) {
    const state = {
      status: 'ready',
      messages: [],
      pushMessage: (message) => (state.messages = [...state.messages, structuredClone(message)]),
      replaceMessage: (index, message) =>
        (state.messages = state.messages.with(index, structuredClone(message))),
      snapshot: structuredClone,
    };
    super({ id: 'chat-1', state, transport: new ai.DefaultChatTransport({ api }), ...options });
  }
}

/** The requests, with what each client makes up at random replaced by fixed words. */
const comparable = (requests) =>
  requests.map(({ body }) => {
    const messages = body.messages.map((message) =>
      message.role === 'user' ? { ...message, id: 'user' } : message,
    );
    return JSON.parse(JSON.stringify({ ...body, messages }).replace(/aitxt-\w+/g, 'approval'));
  });

describe("our requests and those of the AI SDK's client", () => {
  const scenarios = {
    'tools that succeed and fail on the server': { prompt: 'lookup broken' },
    'an approval': { prompt: 'lookup guarded', decision: { approved: true } },
    'a denial': { prompt: 'guarded', decision: { approved: false, reason: 'Not now' } },
    'a tool in the page': { prompt: 'inPage', output: { here: true } },
  };
  for (const [name, { prompt, decision, output }] of Object.entries(scenarios)) {
    it(`are equal after ${name}, on the next turn, and on regenerating`, async (test) => {
      const [theirs, ours] = await Promise.all([stockRoute(test), stockRoute(test)]);

      const client = new Chat(theirs.url);
      await client.sendMessage({ text: prompt });
      const { approval, toolCallId } = client.lastMessage.parts.at(-1);
      if (decision) await client.addToolApprovalResponse({ id: approval.id, ...decision });
      if (output) await client.addToolOutput({ tool: 'inPage', toolCallId, output });
      if (decision ?? output) await client.sendMessage();
      const saved = structuredClone(client.messages);
      await client.sendMessage({ text: 'Thanks' });
      await client.regenerate({ messageId: client.lastMessage.id });

      const runner = httpRunner({ url: ours.url, backend: 'ai-sdk' });
      const chat = open(test, { runner, tools: { inPage: () => output } });
      await chat.session.send(prompt);
      if (decision) await chat.session.answer((await chat.asked()).id, decision);
      expect(await chat.ended()).to.include({ text: 'Calling.Done.', outcome: 'done' });
      await chat.say('Thanks');
      await chat.session.dispatch({ type: 'regenerate' });
      await chat.ended();
      expect(comparable(ours.requests)).to.deep.equal(comparable(theirs.requests));

      await open(test, { runner, messages: toMessages(saved) }).say('Thanks');
      expect(comparable(ours.requests).at(-1)).to.deep.equal(comparable(theirs.requests).at(-2));
    });
  }
});

describe('a stock AI SDK route', () => {
  it('works with nothing but its address, through files, approvals and a stop', async (test) => {
    const { url } = await stockRoute(test);
    const chat = open(test, { runner: httpRunner(url) });
    const files = [{ url: 'data:image/png;base64,AAAA', mediaType: 'image/png', name: 'a.png' }];
    await chat.session.send({ text: 'guarded inPage', files });
    await until(() => chat.now().asks.length === 2);
    await chat.session.stop();

    await chat.session.send('guarded');
    await chat.session.answer((await chat.asked()).id, { approved: true });
    const reply = await chat.ended();
    expect(reply).to.include({ text: 'Calling.Done.', outcome: 'done' });
    expect(reply.of('tool')[0]).to.include({ state: 'done', output: 'Ran' });
    expect(chat.diagnostics).to.deep.equal([]);
  });

  it('is decoded from its objects and from its text stream too', async () => {
    const result = () => ai.streamText({ model: scriptedModel(), tools, prompt: 'lookup' });
    for (const stream of [result().toUIMessageStream(), result().fullStream]) {
      const reply = await read(stream);
      expect([reply.text, reply.thinking, reply.of('tool')[0].output]).to.deep.equal([
        'Calling.',
        'Hmm',
        { found: 1 },
      ]);
    }
    expect((await read(result().toTextStreamResponse())).text).to.equal('Calling.');
  });
});

describe("the AI SDK's client", () => {
  const respond = async (test, events) => {
    const { url } = await serve(test, () => toResponse(events, { format: 'ai-sdk' }));
    const client = new Chat(url);
    await client.sendMessage({ text: 'Hi' });
    return client;
  };

  it('reads what we encode', async (test) => {
    const client = await respond(test, [
      { type: 'message.start', model: 'm' },
      { type: 'message.delta', kind: 'thinking', delta: 'Hmm' },
      'Hel',
      { type: 'message.delta', kind: 'text', delta: null },
      { type: 'source', url: 'https://example.com', title: null },
      'lo',
      { type: 'tool.start', callId: 'a', name: 'look' },
      { type: 'tool.input', callId: 'a', delta: '{"q":1}' },
      { type: 'tool.end', callId: 'a', output: 'Found' },
      { type: 'tool.start', callId: 'b', name: 'run' },
      { type: 'ask.opened', ask: { kind: 'approval', id: 'ask', callId: 'b' } },
      { type: 'plan', entries: [] },
      { type: 'usage', outputTokens: 2 },
      { type: 'message.end', finishReason: 'refusal' },
    ]);
    expect(client.error).to.equal(undefined);
    const { parts, metadata } = JSON.parse(JSON.stringify(client.lastMessage));
    expect(metadata).to.deep.equal({ model: 'm', usage: { outputTokens: 2 } });
    expect(
      parts.map(({ type, state, text, output }) => [type, state, text ?? output].join(' ').trim()),
    ).to.deep.equal([
      'step-start',
      'reasoning done Hmm',
      'text done Hello',
      'source-url',
      'tool-look output-available Found',
      'tool-run approval-requested',
      'data-plan',
    ]);
  });

  it('hears of a run with no content', async (test) => {
    expect((await respond(test, [])).error.message).to.match(/without a reply/);
  });
});
