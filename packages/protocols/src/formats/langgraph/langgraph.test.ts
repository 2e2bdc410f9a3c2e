import { describe, it } from 'node:test';
import { expect } from 'chai';
import { decodeWith } from '../../decode/decode-with.js';
import { inspectStream } from '../../inspect-stream.js';
import { outline, recordingsOf } from '../../testing/recordings.js';
import { cut, named, ndjson, read, reduceAll } from '../../testing/streams.js';
import { langgraph } from './format.js';

const opening = ['(A tool knows.)', 'Let me check. '];
const weather = [...opening, 'get_weather {"city":"Oslo"} done: 18 °C', 'The tool said: 18 °C'];
const research = [
  ...opening,
  'research {"topic":"fjords"} done: Fjords are deep.',
  ['Fjords are deep.'],
  'The tool said: Fjords are deep.',
];
const failure = 'Error: No such city.\n Please fix your mistakes.';
const paused = [...opening, 'book_table {"guests":2} interrupted'];

/** By the name of a recording: what it shows, and how many model calls it took. */
const expectations = [
  [/custom/, [], 0],
  [/^(agent|events) Weather/, weather, 2],
  [
    /Broken/,
    [...opening, `get_weather {"city":"Atlantis"} failed: ${failure}`, `The tool said: ${failure}`],
    2,
  ],
  [/Book/, paused, 1],
  [/Research/, research, 3],
  [/Fail/, [], 0],
  [/team/, ['researcher {} done', ['Fjords are deep.'], 'Hello there.'], 2],
  [/wrapped/, ['assistant {} done', weather.slice(0, -1), weather.at(-1)], 2],
  [/chain/, ['Hello there.'], 1],
  [/chunks|whole/, [...opening, 'get_weather {"city":"Oslo"} interrupted'], 1],
];

/** LangChain's Python client for OpenAI drops the model's thinking. */
const withoutThinking = (lines) => lines.filter((line) => line !== opening[0]);

const asksIn = ({ events }) => events.flatMap(({ ask }) => ask ?? []);

for (const protocol of ['langgraph', 'langchain']) {
  describe(`what the official ${protocol} packages sent`, () => {
    for (const [name, body] of Object.entries(recordingsOf(protocol))) {
      it(name, async () => {
        const [, lines, calls] = expectations.find(([pattern]) => pattern.test(name));
        const reply = await read(cut(body, [1, 2, 5, 4000]));
        expect(outline(reply)).to.eql(name.includes('python') ? withoutThinking(lines) : lines);
        expect(reply.diagnostics).to.eql([]);
        expect(reply.usage?.inputTokens ?? 0).to.equal(10 * calls);
        expect(reply.usage?.outputTokens ?? 0).to.equal(5 * calls);
        expect(reply.error?.message).to.equal(
          /Fail/.test(name) ? '400 The model is overloaded.' : undefined,
        );
        expect(asksIn(reply).map(({ name, input }) => [name, input])).to.eql(
          /Book/.test(name) ? [['book_table', { guests: 2 }]] : [],
        );
        if (/Weather (mixed|custom)/.test(name)) {
          expect(reply.of('custom').map(({ data }) => data)).to.eql([
            { progress: 'Looking up Oslo' },
          ]);
        }
      });
    }
  });
}

describe('LangGraph', () => {
  const recorded = recordingsOf('langgraph');
  const human = (content, id) => ({ type: 'human', content, id });
  const ai = (content, id?, more?) => ({ type: 'ai', content, id, ...more });
  const token = (content, id, node = 'agent', more = {}) => [
    'messages',
    [
      { type: 'AIMessageChunk', content, id, ...more },
      { langgraph_node: node, langgraph_step: 1 },
    ],
  ];

  it("reads the objects of its SDK's client, and tuples that were never text", async () => {
    const parts = [...recorded['agent Weather mixed server'].matchAll(/event: (.*)\ndata: (.*)/g)];
    const objects = parts.map(([, event, data]) => ({ event, data: JSON.parse(data) }));
    const tuples = recorded['agent Weather mixed ndjson']
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    for (const body of [objects, tuples]) {
      expect(outline(await read(body))).to.eql(weather);
      expect((await inspectStream(body)).format).to.equal('langgraph');
    }
  });

  it('does not count again the tokens of a stream that is rejoined', async () => {
    const body = recorded['agent Weather mixed server'];
    const { native } = await read(body.slice(0, body.indexOf('event: updates')));
    const again = await reduceAll(
      decodeWith(langgraph, body, {}, { reply: { parts: [], native } }),
    );
    expect(again.usage).to.eql({ inputTokens: 10, outputTokens: 5 });
  });

  it('reads a lone state as the result of `invoke`, and a list as a thread', async () => {
    const messages = [human('Hi', 'a'), ai('Old', 'b'), human('Again', 'c'), ai('New', 'd')];
    for (const body of [{ messages }, messages]) {
      expect(outline(await read(JSON.stringify(body)))).to.eql(['New']);
    }
  });

  it('takes the state that a resumed graph starts from for history', async () => {
    const call = { tool_calls: [{ id: 'c', name: 'book', args: { guests: 2 } }] };
    const before = [human('Book', 'a'), ai('Let me check.', 'b', call)];
    const after = [...before, { type: 'tool', tool_call_id: 'c', content: 'Ok', id: 'd' }];
    const body = named(['values', { messages: before }], ['values', { messages: after }]);
    expect(outline(await read(body))).to.eql(['book {"guests":2} done: Ok']);
  });

  it('shows a message once when its id comes late or changes', async () => {
    const body = ndjson(
      ['values', { messages: [human('Hi', 'a')] }],
      token('One', 'lc_run-1'),
      ['updates', { agent: { messages: [ai('One', 'resp_1')] } }],
      ['updates', { note: { messages: [['assistant', 'Two']] } }],
      ['values', { messages: [human('Hi', 'a'), ai('One', 'resp_1'), ai('Two', 'c')] }],
    );
    expect(outline(await read(body))).to.eql(['One', 'Two']);
  });

  it('keeps apart the tokens of parallel nodes', async () => {
    const body = ndjson(
      token('A1 ', 'a'),
      token('B1 ', 'b', 'other'),
      token('A2', 'a'),
      token('B2', 'b', 'other'),
    );
    expect(outline(await read(body))).to.eql(['A1 A2', 'B1 B2']);
  });

  it("reads each provider's blocks, and adds up usage that comes in two halves", async () => {
    const usage = (input_tokens, output_tokens) => ({
      usage_metadata: { input_tokens, output_tokens },
    });
    const reply = await read(
      ndjson(
        token([], 'a', 'agent', usage(7, 1)),
        token([{ type: 'thinking', thinking: 'a' }], 'a'),
        token(
          [
            { type: 'reasoning', summary: [{ text: 'b' }] },
            { type: 'reasoning', reasoning: 'c' },
          ],
          'a',
        ),
        token([{ type: 'reasoning_content', reasoning_content: { text: 'd' } }], 'a'),
        token([{ type: 'text', text: 'Hi' }], 'a'),
        token('', 'a', 'agent', {
          ...usage(0, 3),
          response_metadata: { stop_reason: 'max_tokens' },
        }),
      ),
    );
    expect(outline(reply)).to.eql(['(abcd)', 'Hi']);
    expect(reply).to.deep.include({
      usage: { inputTokens: 7, outputTokens: 4 },
      finishReason: 'length',
    });
  });

  it('gives the answer of a graph that keeps no messages, and its state', async () => {
    const states = [{ question: 'Why?' }, { question: 'Why?', answer: 'Because.' }];
    const reply = await read(named(...states.map((state) => ['values', state])));
    expect([reply.text, reply.conversation.info.state]).to.eql(['Because.', states[1]]);
    expect((await read(named(['values', states[0]]))).error.code).to.equal('empty');
  });

  it('asks with a form when an interrupt wants more than a yes', async () => {
    const schema = { type: 'object', properties: { seat: { type: 'string' } } };
    const values = [
      'What is your name?',
      { message: 'Seat', schema },
      { question: 'Send it?', to: 'Oslo' },
    ];
    const __interrupt__ = values.map((value, index) => ({ id: `i${index}`, value }));
    const [name, seat, send] = asksIn(
      await read(named(token('One moment.', 'a'), ['updates', { __interrupt__ }])),
    );
    expect(name).to.include({ kind: 'form', title: 'What is your name?' });
    expect(seat).to.deep.include({ kind: 'form', title: 'Seat', schema });
    expect(send).to.deep.include({ kind: 'approval', title: 'Send it?', input: { to: 'Oslo' } });
  });

  it("is cut off inside a call's input, or before the outermost run's end", async () => {
    const half = token('', 'a', 'agent', {
      tool_call_chunks: [{ id: 'c', name: 'f', args: '{"a' }],
    });
    const events = recordingsOf('langchain')['events Weather ndjson'].replace(/.*\n$/, '');
    for (const body of [ndjson(half), events])
      expect((await read(body)).error.code).to.equal('cut-off');
  });

  it("leaves a model's own list of strings as text", async () => {
    for (const text of ['["a", "b"]', '[["a", "b"]]']) {
      expect((await read(cut(text, [1]))).text).to.equal(text);
    }
  });
});
