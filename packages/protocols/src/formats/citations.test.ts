import { describe, it } from 'node:test';
import { expect } from 'chai';
import { read, sse } from '../testing/streams.js';

/** The reply's text, with each source's title where its claims end. */
async function marked(body) {
  const reply = await read(body);
  const marks = reply
    .of('source')
    .flatMap(({ title, marks = [] }) => marks.map((mark) => ({ ...mark, title })));
  const [{ text }] = reply.of('text');
  const shown = marks
    .sort((a, b) => a.offset - b.offset)
    .reduceRight(
      (rest, { offset, title }) => `${rest.slice(0, offset)}{${title}}${rest.slice(offset)}`,
      text,
    );
  return [shown, reply.of('source').length];
}

// Each unit of offset gives another number for these.
const [first, second, rest] = ['Café 😀 is open.', ' 東京 too.', ' Bye.'];
const expected = ['Café 😀 is open.{a} 東京 too.{a}{b} Bye.', 2];
const source = (title) => ({ title, url: `https://example.com/${title}` });
const points = (text) => [...text].length;
const annotations = [
  { ...source('a'), end_index: points(first) },
  { ...source('a'), end_index: points(first + second) },
  { ...source('b'), end_index: points(first + second) },
];

describe('a cited claim is marked where it ends, and its source listed once', () => {
  it("at the end of Anthropic's block, whose citations come first", async () => {
    const blocks = [[first, 'a'], [second, 'a', 'b'], [rest]].flatMap(
      ([text, ...titles], index) => [
        {
          type: 'content_block_start',
          index,
          content_block: { type: 'text', text: '', citations: [] },
        },
        ...titles.map((title) => ({
          type: 'content_block_delta',
          index,
          delta: { type: 'citations_delta', citation: source(title) },
        })),
        { type: 'content_block_delta', index, delta: { type: 'text_delta', text } },
        { type: 'content_block_stop', index },
      ],
    );
    const body = sse({ type: 'message_start', message: {} }, ...blocks, { type: 'message_stop' });
    expect(await marked(body)).to.eql(expected);
  });

  it("by code points in OpenAI's Responses, which gives each annotation twice", async () => {
    const item = { id: 'm', type: 'message', role: 'assistant', content: [] };
    const at = { item_id: 'm', output_index: 0, content_index: 0 };
    const delta = (text) => ({ type: 'response.output_text.delta', ...at, delta: text });
    const content = [{ type: 'output_text', text: first + second + rest, annotations }];
    const body = sse(
      { type: 'response.created', response: {} },
      { type: 'response.output_item.added', output_index: 0, item },
      delta(first),
      ...annotations.map((annotation) => ({
        type: 'response.output_text.annotation.added',
        ...at,
        annotation,
      })),
      delta(second + rest),
      { type: 'response.output_item.done', output_index: 0, item: { ...item, content } },
      { type: 'response.completed', response: { status: 'completed' } },
    );
    expect(await marked(body)).to.eql(expected);
  });

  it('by code points in Chat Completions', async () => {
    const chunk = (delta, finish_reason?) => ({ choices: [{ index: 0, delta, finish_reason }] });
    const cited = { annotations: annotations.map((url_citation) => ({ url_citation })) };
    expect(
      await marked(sse(chunk({ content: first + second + rest }), chunk(cited, 'stop'))),
    ).to.eql(expected);
  });

  for (const [name, shift] of [
    ['by bytes in Gemini', 0],
    ["by its words, where Gemini's offsets count from another start", 7],
  ]) {
    it(name, async () => {
      const event = (text, more = {}) => ({
        candidates: [{ content: { parts: [{ text }] }, ...more }],
      });
      const support = (upTo, text, groundingChunkIndices) => ({
        segment: { endIndex: Buffer.byteLength(upTo) - shift, text },
        groundingChunkIndices,
      });
      const groundingMetadata = {
        groundingChunks: ['a', 'b'].map((title) => ({ web: { uri: source(title).url, title } })),
        groundingSupports: [
          support(first, first, [0]),
          support(first + second, second.trim(), [0, 1]),
        ],
      };
      const body = sse(
        event(first),
        event(second + rest, { finishReason: 'STOP', groundingMetadata }),
      );
      expect(await marked(body)).to.eql(expected);
    });
  }
});
