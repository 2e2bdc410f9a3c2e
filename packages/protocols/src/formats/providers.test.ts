import { describe, it } from 'node:test';
import { expect } from 'chai';
import { anthropicBlocks, geminiChunks, responseItems, samples } from '../testing/samples.js';
import { chunk, read, sse } from '../testing/streams.js';

const look = [{ name: 'look', input: { q: 'a' } }];
const message = (content, stop_reason = 'end_turn') => ({
  type: 'message',
  role: 'assistant',
  content,
  stop_reason,
});

describe('a whole JSON reply', () => {
  const call = { id: 't1', function: { name: 'look', arguments: '{"q":"a"}' } };
  const assistant = { role: 'assistant', content: anthropicBlocks };
  const agenta = (outputs) => ({ version: '1', status: { code: 200 }, data: { outputs } });
  const replies = {
    Anthropic: message(anthropicBlocks, 'tool_use'),
    'Chat Completions': {
      choices: [{ message: { content: '<think>Hmm</think>Héllo 🌍', tool_calls: [call] } }],
    },
    Responses: { object: 'response', status: 'completed', output: responseItems },
    'Gemini as an array': geminiChunks,
    Ollama: {
      model: 'm',
      done: true,
      message: { thinking: 'Hmm', content: 'Héllo 🌍', tool_calls: [call] },
    },
    'a bare message': assistant,
    'a wrapped message': { message: assistant },
    'a list of blocks': anthropicBlocks,
    'a whole thread': [
      { role: 'assistant', content: 'Old' },
      { role: 'user', content: 'Hi' },
      assistant,
    ],
    'Agenta with messages': agenta({ messages: [{ role: 'user', content: 'Hi' }, assistant] }),
    'Agenta with one message': agenta(assistant),
    'Agenta with parts': agenta([
      {
        role: 'assistant',
        parts: [
          { type: 'reasoning', text: 'Hmm' },
          { type: 'text', text: 'Héllo 🌍' },
          { type: 'tool-look', toolCallId: 't1', state: 'input-available', input: { q: 'a' } },
        ],
      },
    ]),
  };
  for (const [name, reply] of Object.entries(replies)) {
    it(`is replayed from ${name}`, async () => {
      for (const body of [JSON.stringify(reply, null, 2), reply]) {
        const { text, thinking, calls, outcome } = await read(body);
        expect([text, thinking, calls, outcome]).to.deep.equal(['Héllo 🌍', 'Hmm', look, 'done']);
      }
    });
  }

  it('merges a result into its call, and keeps the name and input', async () => {
    const content = [
      ...anthropicBlocks,
      { type: 'tool_result', id: 't1', output: [{ type: 'text', text: 'Found' }] },
    ];
    const [tool] = (await read(agenta({ role: 'assistant', content }))).of('tool');
    expect(tool).to.deep.include({ ...look[0], state: 'done', output: 'Found' });
  });

  it("shows Agenta's other outputs as text, and its failures as failures", async () => {
    expect((await read(agenta('Hi'))).text).to.equal('Hi');
    expect((await read(agenta({ score: 1 }))).text).to.equal('```json\n{\n  "score": 1\n}\n```');
    expect((await read(agenta({ messages: [] }))).error.code).to.equal('empty');
    const failed = await read({ version: '1', status: { code: 500, message: 'Boom' } });
    expect(failed.error.message).to.equal('Boom');
  });
});

describe('a reply that ends early', () => {
  const cases = [
    ['length', message([], 'max_tokens')],
    ['refusal', message([], 'refusal')],
    ['length', sse(chunk({ content: 'a' }, 'length'))],
    ['refusal', sse(chunk({ refusal: 'No' }, 'stop'))],
    ['refusal', { promptFeedback: { blockReason: 'SAFETY' } }],
    [
      'length',
      {
        object: 'response',
        status: 'incomplete',
        incomplete_details: { reason: 'max_output_tokens' },
      },
    ],
    ['length', { model: 'm', response: 'a', done: true, done_reason: 'length' }],
    ['refusal', sse({ type: 'start-step' }, { type: 'finish', finishReason: 'content-filter' })],
  ];
  it('says why, and is no failure', async () => {
    for (const [finishReason, body] of cases) {
      expect(await read(body)).to.include({ finishReason, outcome: 'done' });
    }
  });
});

describe('Anthropic', () => {
  it('overwrites usage instead of adding it, and counts cached input', async () => {
    const { usage, model } = await read(samples.anthropic);
    expect(usage).to.deep.equal({ inputTokens: 7, cachedInputTokens: 2, outputTokens: 9 });
    expect(model).to.equal('claude');
  });

  it('joins the blocks that citations cut a paragraph into', async () => {
    const citations = [{ url: 'https://example.com', title: 'Example', cited_text: 'Q' }];
    const reply = await read(
      message([
        { type: 'text', text: 'a', citations },
        { type: 'text', text: 'b' },
      ]),
    );
    expect(reply.of('text').map(({ text }) => text)).to.deep.equal(['ab']);
    expect(reply.of('source')[0]).to.include({ url: 'https://example.com', excerpt: 'Q' });
  });

  it('shows a provider tool that failed', async () => {
    const reply = await read(
      message([
        { type: 'server_tool_use', id: 's', name: 'web_search', input: {} },
        {
          type: 'web_search_tool_result',
          tool_use_id: 's',
          content: { error_code: 'max_uses_exceeded' },
        },
      ]),
    );
    expect(reply.of('tool')[0]).to.include({
      providerExecuted: true,
      state: 'failed',
      error: 'max_uses_exceeded',
    });
  });
});

describe('parallel Chat Completions calls', () => {
  const part = (fields, name, text) => ({ ...fields, function: { name, arguments: text } });
  const dialects = {
    'all have index 0': [
      part({ index: 0, id: 'a' }, 'f', '{"n"'),
      part({ index: 0 }, undefined, ':1}'),
      part({ index: 0, id: 'b' }, 'f', '{"n":2}'),
    ],
    'have no index': [
      part({ id: 'a' }, 'f', '{"n":1}'),
      part({ id: 'b' }, 'f', '{"n"'),
      part({ id: '' }, '', ':2}'),
    ],
    interleave: [
      part({ index: 1, id: 'a' }, 'f', '{"n"'),
      part({ index: 2, id: 'b' }, 'f', '{"n"'),
      part({ index: 1 }, null, ':1}'),
      part({ index: 2 }, null, ':2}'),
    ],
    'repeat id and name': [
      part({ index: 0, id: 'a' }, 'f', '{"n"'),
      part({ index: 0, id: 'a' }, 'f', ':1}'),
      part({ index: 1, id: 'b' }, 'f', '{"n":2}'),
    ],
    'share one id': [
      part({ index: 0, id: 'a' }, 'f', '{"n":1}'),
      part({ index: 1, id: 'a' }, 'f', '{"n":2}'),
    ],
    'have neither id nor index': [part({}, 'f', '{"n":1}'), part({}, 'f', { n: 2 })],
  };
  for (const [name, fragments] of Object.entries(dialects)) {
    it(`stay apart when they ${name}`, async () => {
      const { calls } = await read(
        sse(...fragments.map((call) => chunk({ tool_calls: [call] })), '[DONE]'),
      );
      expect(calls).to.deep.equal([1, 2].map((n) => ({ name: 'f', input: { n } })));
    });
  }
});

describe('Chat Completions thinking', () => {
  const details = [{ type: 'reasoning.text', text: 'Hmm' }];
  const dialects = [
    { reasoning: 'Hmm' },
    { reasoning: 'Hmm', reasoning_details: details },
    { reasoning_details: details },
    { content: [{ type: 'thinking', thinking: [{ type: 'text', text: 'Hmm' }] }] },
  ];
  it('is read once in each dialect, and ends when the answer begins', async () => {
    for (const delta of dialects) {
      const reply = await read(sse(chunk(delta), chunk({ content: 'Hi' }, 'stop')));
      expect(reply).to.include({ thinking: 'Hmm', text: 'Hi' });
      expect(reply.parts.map(({ type }) => type)).to.deep.equal(['step', 'thinking', 'text']);
    }
  });
});

describe('Responses', () => {
  const respond = (...output) => read({ object: 'response', status: 'completed', output });

  it('asks for approval of an MCP call', async () => {
    const { events } = await respond({
      type: 'mcp_approval_request',
      id: 'r',
      name: 'look',
      arguments: '{"q":"a"}',
    });
    const { ask } = events.find(({ type }) => type === 'ask.opened');
    expect(ask).to.deep.equal({ kind: 'approval', id: 'r', callId: 'r', ...look[0] });
  });

  it('carries results, images and patches of built-in tools', async () => {
    const reply = await respond(
      { type: 'mcp_call', id: 'a', name: 'look', arguments: '{}', output: 'Found' },
      { type: 'image_generation_call', id: 'b', result: 'AAAA' },
      {
        type: 'apply_patch_call',
        call_id: 'c',
        operation: { type: 'create_file', path: 'a.md', diff: '+Hi\n' },
      },
    );
    const [mcp, , patch] = reply.of('tool');
    expect(mcp).to.include({ state: 'done', output: 'Found' });
    expect(reply.of('file')[0].url).to.equal('data:image/png;base64,AAAA');
    expect(patch.diffs).to.deep.equal([{ path: 'a.md', before: null, after: 'Hi\n' }]);
  });
});

describe('Gemini', () => {
  const parts = (...list) => list.map((part) => ({ candidates: [{ content: { parts: [part] } }] }));
  const stop = { candidates: [{ finishReason: 'STOP' }] };

  it('assembles streamed arguments, and shows them as JSON on the way', async () => {
    const pieces = [
      { jsonPath: '$.a.b[0].c', stringValue: 'x"' },
      { jsonPath: '$.a.b[0].c', stringValue: 'y' },
      { jsonPath: '$.a.b[1]', numberValue: 0 },
      { jsonPath: "$['d e']", boolValue: false },
    ];
    const calls = [{ name: 'f' }, ...pieces.map((piece) => ({ partialArgs: [piece] }))];
    const reply = await read([
      ...parts(...calls.map((call) => ({ functionCall: { ...call, willContinue: true } }))),
      stop,
    ]);
    const [{ input, inputText }] = reply.of('tool');
    expect(input).to.deep.equal({ a: { b: [{ c: 'x"y' }, 0] }, 'd e': false });
    expect(JSON.parse(`${inputText}}`)).to.deep.equal(input);
  });

  it('goes on after a finish reason, and pairs code with its result', async () => {
    const reply = await read([
      ...parts({ executableCode: { code: 'print(1)' } }),
      stop,
      ...parts({ codeExecutionResult: { outcome: 'OUTCOME_OK', output: '1' } }, { text: 'One' }),
      stop,
    ]);
    expect(reply.of('tool')[0]).to.include({ state: 'done', output: '1' });
    expect(reply).to.include({ text: 'One', outcome: 'done' });
  });
});
