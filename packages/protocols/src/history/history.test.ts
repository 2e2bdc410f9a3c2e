import { describe, it } from 'node:test';
import { expect } from 'chai';
import fc from 'fast-check';
import { toAnthropicMessages, toChatMessages, toMessages } from '#sources';
import { anthropicBlocks, responseItems, samples } from '../testing/samples.js';
import { chunk, describeReply, read, sse } from '../testing/streams.js';

const message = (role, ...parts) => ({ id: role, role, parts });
const text = (value) => ({ type: 'text', text: value });
const tool = (fields) => ({
  type: 'tool',
  callId: 't1',
  name: 'look',
  input: {},
  state: 'done',
  ...fields,
});
const step = { type: 'step' };
const hi = message('user', text('Hi'));

const anyPart = fc.oneof(
  fc.constantFrom(step, text(''), text(' \n'), text('Words '), { type: 'notice', text: 'Aside' }),
  fc.constantFrom(
    { type: 'thinking', text: 'Unsigned' },
    { type: 'thinking', text: '', native: { anthropic: { signature: 's' } } },
  ),
  fc
    .record({
      callId: fc.constantFrom('a', 'functions.look:0', 'x'.repeat(80)),
      state: fc.constantFrom('done', 'failed', 'denied', 'interrupted', 'running'),
      input: fc.constantFrom({ q: 1 }, null, undefined, 'free text'),
      output: fc.constantFrom(undefined, '', { rows: 1 }),
      providerExecuted: fc.boolean(),
    })
    .map(tool),
);
const anyHistory = fc.array(
  fc.oneof(
    fc.constantFrom(hi, message('user'), message('system', text('Note'))),
    fc.array(anyPart).map((parts) => message('assistant', ...parts)),
  ),
);

describe('toAnthropicMessages', () => {
  it('sends a streamed reply back block for block', async () => {
    const [, reply, results] = toAnthropicMessages([hi, await read(samples.anthropic)]);
    expect(reply.content).to.deep.equal(anthropicBlocks);
    expect(results.content[0]).to.include({ tool_use_id: 't1', is_error: true });
  });

  it("sends back redacted thinking and the provider's own calls", async () => {
    const content = [
      { type: 'redacted_thinking', data: 'opaque' },
      { type: 'mcp_tool_use', id: 'a', name: 'ask', input: {}, server_name: 'wiki' },
      { type: 'mcp_tool_result', tool_use_id: 'a', is_error: false, content: [text('Found')] },
      { type: 'server_tool_use', id: 'b', name: 'web_search', input: { query: 'x' } },
      {
        type: 'web_search_tool_result',
        tool_use_id: 'b',
        content: [{ type: 'web_search_result', encrypted_content: 'e' }],
      },
      text('Done'),
    ];
    const reply = await read({ type: 'message', content, stop_reason: 'end_turn' });
    expect(toAnthropicMessages([hi, reply])[1].content).to.deep.equal(content);
  });

  it('carries images, PDFs and text files', () => {
    const file = (mediaType, url) => ({ type: 'file', mediaType, url, name: 'f' });
    const [{ content }] = toAnthropicMessages([
      message(
        'user',
        file('image/png', 'data:image/png;base64,AAAA'),
        file('application/pdf', 'https://example.com/a.pdf'),
        file('video/mp2t', 'data:video/mp2t;base64,bGV0IMOp'),
        file('application/zip', 'data:application/zip;base64,UEsAAw=='),
      ),
    ]);
    expect(content).to.deep.equal([
      { type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'AAAA' } },
      { type: 'document', source: { type: 'url', url: 'https://example.com/a.pdf' }, title: 'f' },
      text('<file name="f">\nlet é\n</file>'),
      text('[The attached file "f" (application/zip) cannot be shown.]'),
    ]);
  });

  it("keeps the API's rules for any history", () => {
    const property = fc.property(anyHistory, (history) => {
      const messages = toAnthropicMessages(history);
      const idsIn = ({ content = [] } = {}, key) => content.flatMap((block) => block[key] ?? []);
      const ids = messages.flatMap((each) => idsIn(each, 'id'));
      expect(new Set(ids).size).to.equal(ids.length);
      for (const id of ids) expect(id).to.match(/^[\w-]+$/);
      messages.forEach(({ role, content }, index) => {
        expect(role).to.equal(index % 2 ? 'assistant' : 'user');
        expect(content.at(-1).type).not.to.equal('thinking');
        const leading = messages[index + 1]?.content.slice(0, idsIn({ content }, 'id').length);
        expect(idsIn({ content: leading }, 'tool_use_id')).to.deep.equal(idsIn({ content }, 'id'));
        for (const block of content) {
          if (block.type === 'tool_use') expect(block.input).to.be.an('object');
          else expect(block.text ?? block.content ?? block.signature).to.match(/\S/);
        }
      });
    });
    fc.assert(property, { seed: 4 });
  });
});

describe('toChatMessages', () => {
  it('splits a reply at its steps, and tells the model what became of each call', () => {
    const reply = message(
      'assistant',
      step,
      tool({ state: 'denied', approval: { reason: 'Not that' } }),
      tool({ callId: 't2', state: 'interrupted', outcomeUnknown: true }),
      step,
      text('Sorry'),
      tool({ callId: 't3', state: 'interrupted', input: null }),
    );
    const [, calls, denied, unknown, last] = toChatMessages([hi, reply]);
    expect(calls.tool_calls.map(({ id }) => id)).to.deep.equal(['t1', 't2']);
    expect(denied.content).to.match(/denied.*Not that/);
    expect(unknown.content).to.match(/unknown/);
    expect(last).to.deep.equal({ role: 'assistant', content: 'Sorry' });
  });

  it('sends reasoning back in the field that it came in', async () => {
    expect(toChatMessages([await read(samples['openai-chat'])])[0].reasoning_content).to.equal(
      'Hmm',
    );
    const detail = (fields) =>
      chunk({ reasoning_details: [{ type: 'reasoning.text', index: 0, ...fields }] });
    const reply = await read(
      sse(
        detail({ text: 'H' }),
        detail({ text: 'm' }),
        detail({ signature: 's' }),
        chunk({ content: 'Hi' }, 'stop'),
      ),
    );
    expect(toChatMessages([reply])[0].reasoning_details).to.deep.equal([
      { type: 'reasoning.text', index: 0, text: 'Hm', signature: 's' },
    ]);
  });

  it('sends a call that was written as text back as text', () => {
    const [reply, results] = toChatMessages([
      message('assistant', tool({ raw: '/look a', output: 'Found' })),
    ]);
    expect(reply).to.deep.equal({ role: 'assistant', content: '/look a\n' });
    expect(results.content).to.equal(
      '[TOOL RESULTS]\n[/look a]\nFound\n[END LOOK]\n[END TOOL RESULTS]',
    );
  });

  it("keeps the API's rules for any history", () => {
    const property = fc.property(anyHistory, (history) => {
      const owed = [];
      toChatMessages(history).forEach(({ role, content, tool_calls = [], tool_call_id }, index) => {
        expect(tool_call_id).to.equal(owed.shift());
        if (index > 0) expect(role).not.to.equal('system');
        if (tool_calls.length === 0) expect(content).to.match(/\S/);
        for (const { id, function: call } of tool_calls) {
          expect(JSON.parse(call.arguments)).to.be.an('object');
          expect(id).to.have.length.at.most(40);
          owed.push(id);
        }
      });
      expect(owed).to.deep.equal([]);
    });
    fc.assert(property, { seed: 5 });
  });
});

describe('toMessages', () => {
  const user = { role: 'user', content: 'Hi' };
  const input = { q: 'a' };
  const call = { id: 't1', type: 'function', function: { name: 'look', arguments: '{"q":"a"}' } };
  const last = { role: 'assistant', content: '!' };
  const said = text('Héllo 🌍');
  const uiReply = {
    id: 'a',
    role: 'assistant',
    parts: [
      { type: 'reasoning', text: 'Hmm' },
      said,
      { type: 'tool-look', toolCallId: 't1', state: 'output-available', input, output: 'Found' },
      text('!'),
    ],
  };
  const histories = {
    'the AI SDK': [{ id: 'u', role: 'user', parts: [text('Hi')] }, uiReply],
    "the AI SDK's model messages": [
      user,
      {
        role: 'assistant',
        content: [
          { type: 'reasoning', text: 'Hmm' },
          said,
          { type: 'tool-call', toolCallId: 't1', toolName: 'look', input },
        ],
      },
      {
        role: 'tool',
        content: [
          { type: 'tool-result', toolCallId: 't1', output: { type: 'text', value: 'Found' } },
        ],
      },
      last,
    ],
    Anthropic: [
      user,
      { role: 'assistant', content: anthropicBlocks },
      {
        role: 'user',
        content: [{ type: 'tool_result', tool_use_id: 't1', content: [text('Found')] }],
      },
      last,
    ],
    'Chat Completions': [
      user,
      { role: 'assistant', content: '<think>Hmm</think>Héllo 🌍', tool_calls: [call] },
      { role: 'tool', tool_call_id: 't1', content: 'Found' },
      last,
    ],
    Responses: [
      user,
      ...responseItems,
      { type: 'function_call_output', call_id: 't1', output: 'Found' },
      last,
    ],
    Gemini: {
      contents: [
        { role: 'user', parts: [{ text: 'Hi' }] },
        {
          role: 'model',
          parts: [
            { text: 'Hmm', thought: true },
            { text: 'Héllo 🌍' },
            { functionCall: { name: 'look', args: input } },
          ],
        },
        { role: 'user', parts: [{ functionResponse: { name: 'look', response: 'Found' } }] },
        { role: 'model', parts: [{ text: '!' }] },
      ],
    },
    'AG-UI': JSON.stringify({
      messages: [
        user,
        { role: 'reasoning', content: 'Hmm' },
        { role: 'assistant', content: 'Héllo 🌍', toolCalls: [call] },
        { role: 'tool', toolCallId: 't1', content: 'Found' },
        last,
      ],
    }),
  };
  for (const [name, saved] of Object.entries(histories)) {
    it(`loads history from ${name}`, () => {
      const messages = toMessages(saved);
      const [prompt, reply] = messages.map(describeReply);
      expect(messages.map(({ role }) => role)).to.deep.equal(['user', 'assistant']);
      expect([prompt.text, reply.thinking, reply.text]).to.deep.equal(['Hi', 'Hmm', 'Héllo 🌍!']);
      expect(reply.of('tool')[0]).to.deep.include({
        name: 'look',
        input,
        state: 'done',
        output: 'Found',
      });
      expect(toMessages(saved)).to.deep.equal(messages);
      expect(toMessages(messages)).to.deep.equal(messages);
    });
  }

  it('leaves nothing spinning, unless the last message is live', () => {
    const parts = [
      { type: 'text', text: 'a', state: 'streaming' },
      { type: 'tool-look', toolCallId: 't', state: 'input-available', input },
    ];
    const states = (options) =>
      toMessages([{ ...uiReply, parts }], options)[0].parts.map(
        (part) => part.state ?? part.streaming,
      );
    expect(states()).to.deep.equal([undefined, 'interrupted']);
    expect(states({ live: true })).to.deep.equal([true, 'running']);
  });

  it('loads attachments', () => {
    const url = 'data:image/png;base64,AAAA';
    const blocks = [
      { type: 'image_url', image_url: { url } },
      { type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'AAAA' } },
      { type: 'image', source: { type: 'data', mimeType: 'image/png', value: 'AAAA' } },
      { type: 'image', mimeType: 'image/png', data: 'AAAA' },
    ];
    const [{ parts }] = toMessages([{ role: 'user', content: blocks }]);
    expect(parts.map((part) => [part.url, part.mediaType])).to.deep.equal(
      blocks.map(() => [url, 'image/png']),
    );
  });

  it('refuses what is not history', () => {
    expect(() => toMessages({ rows: 3 })).to.throw(/list of messages/);
    expect(toMessages({ messages: [] })).to.deep.equal([]);
  });
});
