import { describe, it } from 'node:test';
import { expect } from 'chai';
import { inspectStream } from '#sources';
import { decodeWith } from '../decode/decode-with.js';
import { recordingsOf } from '../testing/recordings.js';
import { cut, named, read, reduceAll, sse } from '../testing/streams.js';
import { formatLoader } from './on-demand.js';

const onDemand = await formatLoader()();

/** Reads a body with nothing declared, at once and on demand, and expects nothing to be skipped. */
async function readAs(format, body) {
  const reply = await read(body);
  expect((await inspectStream(body)).format).to.equal(format);
  expect(reply.diagnostics).to.deep.equal([]);
  expect((await reduceAll(decodeWith(onDemand, cut(body, [7])))).events).to.eql(reply.events);
  const results = reply.of('tool').map(({ output, error }) => output ?? error);
  const order = reply.parts.flatMap(({ type }) => (/text|thinking|tool/.test(type) ? type : []));
  return { ...reply, results, order };
}

const eventsOf = (body) => body.match(/(?<=^data: ).*/gm).map((line) => JSON.parse(line));
const weather = {
  thinking: 'A tool knows.',
  text: 'Let me check. ',
  calls: [{ name: 'get_weather', input: { city: 'Oslo' } }],
  outcome: 'done',
};

describe('Google ADK', () => {
  const bodies = recordingsOf('adk');
  const streamed = bodies['Weather SSE'];
  const snakeCase = (key) => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  const variants = {
    streamed,
    unstreamed: bodies['Weather NONE'],
    'as one list': JSON.stringify(eventsOf(bodies['Weather NONE'])),
    'in snake case': streamed.replace(/"\w+":/g, snakeCase),
  };
  for (const [name, body] of Object.entries(variants)) {
    it(`shows each thing once, ${name}`, async () => {
      const reply = await readAs('adk', body);
      expect(reply).to.deep.include({
        ...weather,
        text: 'Let me check. It is sunny.',
        results: [{ sky: 'sunny' }],
        order: ['thinking', 'text', 'tool', 'text'],
      });
      expect(reply.usage).to.include({ inputTokens: 20, outputTokens: 10 });
    });
  }

  it('reads a transfer, a confirmation, a failure and a cut', async () => {
    const transfer = await readAs('adk', bodies['Refund SSE']);
    expect([transfer.calls[0].name, transfer.of('text')[1].text]).to.eql([
      'transfer_to_agent',
      'Refunded.',
    ]);
    const { events, of } = await readAs('adk', bodies['Book SSE']);
    const { ask } = events.find(({ type }) => type === 'ask.opened');
    expect(of('tool').map(({ callId }) => callId)).to.eql([ask.callId]);
    expect((await readAs('adk', bodies['Fail SSE'])).error.message).to.equal('No such model.');
    expect((await read(sse(...eventsOf(streamed).slice(0, 2)))).error.code).to.equal('cut-off');
  });

  it('keeps parallel agents apart, and follows a rewrite', async () => {
    const say = (author, text, partial?) => ({ author, partial, content: { parts: [{ text }] } });
    const drafts = [say('a', 'One', true), say('b', 'Uno', true), say('a', ' two', true)];
    const body = sse(say('user', 'Count'), ...drafts, say('b', 'Dos'), say('a', 'One two'));
    const { of } = await readAs('adk', body);
    expect(of('text').map(({ text }) => text)).to.eql(['One two', 'Dos']);
  });
});

describe('Bedrock Converse', () => {
  const bodies = recordingsOf('bedrock');
  const events = eventsOf(bodies.streamed);
  const variants = {
    ...bodies,
    'with SSE names': named(...events.flatMap(Object.entries)),
    wrapped: sse(...events.map((event) => ({ event }))),
  };
  for (const [name, body] of Object.entries(variants)) {
    it(`is read ${name}`, async () => {
      const reply = await readAs('bedrock', body);
      expect(reply).to.deep.include({ ...weather, finishReason: 'tool-calls' });
      expect(reply.usage).to.include({ inputTokens: 10, cachedInputTokens: 4, outputTokens: 5 });
    });
  }

  it('fails on an exception or a cut, and keeps the text', async () => {
    const start = events.slice(0, 6);
    const { text, error } = await read(sse(...start, { throttlingException: { message: 'Slow' } }));
    expect([text, error]).to.eql([weather.text, { code: 'throttlingException', message: 'Slow' }]);
    expect((await read(sse(...start))).error.code).to.equal('cut-off');
  });
});

describe('Cohere', () => {
  const bodies = recordingsOf('cohere');
  for (const [name, body] of Object.entries(bodies)) {
    it(`is read ${name}`, async () => {
      const reply = await readAs('cohere', body);
      expect(reply).to.deep.include({ ...weather, finishReason: 'tool-calls' });
      expect(reply.usage).to.include({ inputTokens: 10, outputTokens: 5 });
      const [{ title, marks }] = reply.of('source');
      expect([title, marks[0].offset]).to.eql(['Forecast', 6]);
    });
  }

  it('fails with the error of its last event', async () => {
    const ending = { type: 'message-end', delta: { finish_reason: 'ERROR', error: 'Too long' } };
    const { error } = await read(sse(...eventsOf(bodies.streamed).slice(0, 4), ending));
    expect(error.message).to.equal('Too long');
  });
});

describe('Dify', () => {
  const chat = (event, fields = {}) => ({ event, task_id: 't', message_id: 'm', ...fields });
  const flow = (event, data = {}) => ({ event, task_id: 't', workflow_run_id: 'w', data });
  const usage = { prompt_tokens: 3, completion_tokens: 2, total_price: '0.5', currency: 'USD' };
  const end = chat('message_end', { metadata: { usage } });

  it("shows an agent's steps once, though each is sent again as it grows", async () => {
    const call = {
      thought: weather.text,
      tool: 'get_weather',
      tool_input: '{"get_weather": {"city": "Oslo"}}',
    };
    const reply = await readAs(
      'dify',
      sse(
        chat('agent_thought', { id: 'a', thought: '', tool: '' }),
        chat('agent_message', { answer: `<think>${weather.thinking}</think>${weather.text}` }),
        chat('agent_thought', { id: 'a', ...call }),
        chat('agent_thought', { id: 'a', ...call, observation: '{"get_weather": "sunny"}' }),
        end,
      ),
    );
    expect(reply).to.deep.include({ ...weather, results: ['sunny'] });
    expect(reply.usage.cost).to.eql({ amount: 0.5, currency: 'USD' });
  });

  it("shows a chatflow's messages and tools, and not its nodes' outputs", async () => {
    const node = { id: 'n', node_type: 'tool', title: 'get_weather' };
    const body = sse(
      flow('workflow_started'),
      flow('node_started', node),
      flow('node_finished', { ...node, inputs: { city: 'Oslo' }, status: 'failed', error: 'Down' }),
      chat('message', { answer: 'Sorry' }),
      flow('node_finished', { id: 'l', node_type: 'llm', outputs: { text: 'Sorry' } }),
      end,
      flow('workflow_finished', { status: 'succeeded', outputs: { answer: 'Sorry' } }),
    );
    const expected = { text: 'Sorry', calls: weather.calls, results: ['Down'], outcome: 'done' };
    expect(await readAs('dify', body)).to.deep.include(expected);
  });

  const blocking = flow(undefined, { status: 'succeeded', outputs: { result: 'Hi' } });
  const bodies = {
    'a replaced answer': sse(
      chat('message', { answer: 'No' }),
      chat('message_replace', { answer: 'Hi' }),
      end,
    ),
    'a blocking chat': JSON.stringify(chat('message', { mode: 'chat', answer: 'Hi' })),
    'a blocking workflow': JSON.stringify(blocking),
    'a streamed workflow': sse(
      flow('text_chunk', { text: 'Hi' }),
      flow('workflow_finished', blocking.data),
    ),
  };
  for (const [name, body] of Object.entries(bodies)) {
    it(`reads ${name}`, async () => {
      expect(await readAs('dify', body)).to.include({ text: 'Hi', outcome: 'done' });
    });
  }

  it('fails on an error event and on a failed workflow', async () => {
    for (const failure of [
      chat('error', { status: 400, code: 'quota', message: 'Boom' }),
      flow('workflow_finished', { status: 'failed', error: 'Boom' }),
    ]) {
      const { text, error } = await read(sse(chat('message', { answer: 'Hi' }), failure));
      expect([text, error.message]).to.eql(['Hi', 'Boom']);
    }
  });
});

describe('Flowise', () => {
  const stream = (...events) =>
    [...events, ['end', '[DONE]']]
      .map(([event, data]) => `message:\ndata:${JSON.stringify({ event, data })}\n\n`)
      .join('');

  it('shows tokens, tools, sources and usage once', async () => {
    const call = { tool: 'get_weather', toolInput: { city: 'Oslo' }, toolOutput: '' };
    const used = ['usedTools', [{ ...call, toolOutput: 'sunny' }]];
    const reply = await readAs(
      'flowise',
      stream(
        ['start', 'Sun'],
        ['token', 'Sun'],
        ['calledTools', [call]],
        used,
        used,
        ['sourceDocuments', [{ pageContent: 'Clear', metadata: { source: 'sky.pdf' } }]],
        ['usageMetadata', { input_tokens: 3, output_tokens: 2 }],
        ['metadata', { chatId: 'c', question: 'Weather?' }],
      ),
    );
    expect(reply).to.deep.include({ text: 'Sun', calls: weather.calls, results: ['sunny'] });
    expect([reply.of('source')[0].title, reply.usage.inputTokens]).to.eql(['sky.pdf', 3]);
  });

  it('ends as its error or its abort says', async () => {
    expect((await read(stream(['error', 'No key']))).error.message).to.equal('No key');
    const { outcome } = await read(stream(['token', 'a'], ['abort', '[DONE]']));
    expect(outcome).to.equal('interrupted');
  });
});

describe("a framework's own adapter", () => {
  const run = (...events) => sse({ type: 'RUN_STARTED' }, ...events);

  it("reads Mastra's, whose text is still open when its call begins", async () => {
    const bodies = recordingsOf('ai-sdk');
    expect(await readAs('ai-sdk', bodies['Mastra Weather'])).to.deep.include({
      ...weather,
      text: 'Let me check. The tool said: sunny',
      order: ['thinking', 'text', 'tool', 'text'],
    });
    expect((await readAs('ai-sdk', bodies['Mastra Fail'])).outcome).to.equal('failed');
  });

  it("ends LlamaIndex's call at the snapshot that holds its result", async () => {
    const toolCallId = 'c';
    const messages = [
      { id: '1', role: 'user', content: 'Weather' },
      { id: '2', role: 'assistant', content: weather.text },
      { id: '3', role: 'tool', toolCallId, content: 'sunny' },
    ];
    const body = run(
      { type: 'TEXT_MESSAGE_CHUNK', messageId: 'a', role: 'assistant', delta: weather.text },
      {
        type: 'TOOL_CALL_CHUNK',
        toolCallId,
        toolCallName: 'get_weather',
        delta: '{"city": "Oslo"}',
      },
      { type: 'MESSAGES_SNAPSHOT', messages },
      { type: 'RUN_ERROR', message: 'Timed out' },
    );
    const expected = { text: weather.text, calls: weather.calls, results: ['sunny'] };
    expect(await readAs('ag-ui', body)).to.deep.include(expected);
  });

  it("keeps Pydantic AI's error, though the run is said to finish after it", async () => {
    const body = run(
      { type: 'THINKING_START' },
      { type: 'THINKING_TEXT_MESSAGE_START' },
      { type: 'THINKING_TEXT_MESSAGE_CONTENT', delta: 'Hm' },
      { type: 'RUN_ERROR', message: 'Boom' },
      { type: 'RUN_FINISHED' },
    );
    const { thinking, error } = await readAs('ag-ui', body);
    expect([thinking, error.message]).to.eql(['Hm', 'Boom']);
  });
});
