import { describe, it } from 'node:test';
import Anthropic from '@anthropic-ai/sdk';
import { expect } from 'chai';
import OpenAI from 'openai';
import { decode, httpRunner, toAnthropicMessages, toChatMessages } from '#sources';
import { samples } from '#protocols/testing/samples.js';
import { open, serve, until } from '#transports/testing/sessions.js';
import { chatStream, chunk, openStream, read, sse } from '#protocols/testing/streams.js';

const streamOf = (body) => new Response(body, { headers: { 'content-type': 'text/event-stream' } });
const ask = { model: 'test', messages: [{ role: 'user', content: 'Hi' }] };

async function clientsFor(test, respond) {
  const { url, requests } = await serve(test, respond);
  const options = { baseURL: url, apiKey: 'test', maxRetries: 0 };
  return {
    requests,
    openai: new OpenAI(options),
    anthropic: new Anthropic({ ...options, authToken: null }),
  };
}

describe("the objects that a provider's SDK yields", () => {
  const anthropicAsk = { ...ask, max_tokens: 10 };
  const calls = [
    [
      'anthropic',
      'messages.create',
      ({ anthropic }) => anthropic.messages.create({ ...anthropicAsk, stream: true }),
    ],
    ['anthropic', 'messages.stream', ({ anthropic }) => anthropic.messages.stream(anthropicAsk)],
    [
      'openai-chat',
      'completions.create',
      ({ openai }) => openai.chat.completions.create({ ...ask, stream: true }),
    ],
    ['openai-chat', 'completions.stream', ({ openai }) => openai.chat.completions.stream(ask)],
    [
      'openai-chat',
      'toReadableStream',
      ({ openai }) => openai.chat.completions.stream(ask).toReadableStream(),
    ],
    [
      'openai-responses',
      'responses.create',
      ({ openai }) => openai.responses.create({ input: 'Hi', stream: true }),
    ],
  ];
  for (const [format, name, call] of calls) {
    it(`give the same reply as the bytes, from ${name}`, async (test) => {
      const clients = await clientsFor(test, () => streamOf(samples[format]));
      const { conversation } = await read(call(clients));
      expect(conversation).to.deep.equal((await read(samples[format])).conversation);
    });
  }

  it("fail with the provider's message when the SDK throws", async (test) => {
    const error = { type: 'rate_limit_error', message: 'Slow down' };
    const { openai, anthropic } = await clientsFor(test, () =>
      Response.json({ type: 'error', error }, { status: 429 }),
    );
    for (const call of [
      () => openai.chat.completions.create(ask),
      () => anthropic.messages.create(anthropicAsk),
    ]) {
      expect((await read(call())).error).to.deep.equal({
        code: error.type,
        message: error.message,
      });
    }
  });

  it('stop their request when unsubscribed', async (test) => {
    const { openai, requests } = await clientsFor(test, () =>
      streamOf(openStream(sse(chunk({ content: 'a' }))).stream),
    );
    const types = [];
    const subscription = decode(openai.chat.completions.create({ ...ask, stream: true })).subscribe(
      ({ type }) => types.push(type),
    );
    await until(() => types.includes('message.delta'));
    subscription.unsubscribe();
    await requests[0].closed;
  });
});

describe('history', () => {
  it("equals the message that Anthropic's SDK accumulates", async (test) => {
    const { anthropic } = await clientsFor(test, () => streamOf(samples.anthropic));
    const { content } = await anthropic.messages.stream({ ...ask, max_tokens: 10 }).finalMessage();
    const ours = toAnthropicMessages([await read(samples.anthropic)]).find(
      ({ role }) => role === 'assistant',
    );
    expect(ours.content).to.deep.equal(JSON.parse(JSON.stringify(content)));
  });

  it("equals the message that OpenAI's SDK accumulates", async (test) => {
    const { openai } = await clientsFor(test, () => streamOf(samples['openai-chat']));
    const { role, content, tool_calls } = await openai.chat.completions.stream(ask).finalMessage();
    expect(toChatMessages([await read(samples['openai-chat'])])[0]).to.deep.include({
      role,
      content,
      tool_calls,
    });
  });
});

describe('a proxy written with the OpenAI SDK', () => {
  it('works with nothing but its address', async (test) => {
    const { openai, requests } = await clientsFor(test, () => streamOf(chatStream('Ok')));
    const proxy = await serve(test, async ({ body: { messages } }) => {
      const stream = await openai.chat.completions.create({
        model: 'test',
        messages,
        stream: true,
      });
      return new Response(stream.toReadableStream());
    });
    expect(await open(test, { runner: httpRunner(proxy.url) }).say('Hi')).to.include({
      text: 'Ok',
      outcome: 'done',
    });
    expect(requests[0].body.messages[0]).to.include({ role: 'user', content: 'Hi' });
  });
});
