import { describe, it } from 'node:test';
import { expect } from 'chai';
import { httpRunner } from '#sources';
import { open } from '#transports/testing/sessions.js';
import { chatStream, chunk, cut, named, ndjson, read, sse } from '../../testing/streams.js';

/** Reads a body whole and one character at a time, and expects the same of both. */
async function expectReply(body, expected, options) {
  for (const pieces of [body, cut(body, [1])]) {
    expect(await read(pieces, options)).to.deep.include({ outcome: 'done', ...expected });
  }
}

describe('bare tokens on data lines', () => {
  const replies = {
    'line breaks inside them': ['Pack', ' this:\n- a map', ' and\n\nwater', '.'],
    'line breaks at their ends': ['Steps:\n\n', '1.', ' Go', '\n', '2.', ' Stay', '.\n\n', 'End'],
    'nothing but line breaks': ['One', '\n', 'two', '\n\n', 'three'],
    code: ['if (a)\n{', '\n    ', 'b();', '\n\n    ', 'c();\n}', ' ok'],
    'what parses as JSON': ['Use ', '"x"', ', ', '{}', '[]', '[1]', 'null', '1.50', '""', '.'],
    'a quoted word first': ['"Yes"', ' she', ' said'],
    'JSON that the model writes': ['{"', 'a', '":', ' {"', 'b', '":', '1', '}}'],
    'a whole object in a sentence': ['Send', ' ', '{"a":1}', ' back'],
  };
  for (const [name, tokens] of Object.entries(replies)) {
    it(`keep ${name}`, () =>
      expectReply(sse(...tokens, '[DONE]'), { text: tokens.join(''), diagnostics: [] }));
  }

  it('get no line breaks from spacing, comments or a stated framing', async () => {
    await expectReply('data: a\n\n\ndata: b\n\n\ndata: c\n\n\n', { text: 'abc' });
    await expectReply('data: a\n\ndata: b\n\n: hi\n\ndata:\n\ndata: c\n\n', { text: 'abc' });
    await expectReply(sse('a', 'b\n', 'c\nlog'), { text: 'abc' }, { framing: 'sse' });
  });

  it('are decoded when they are JSON strings', () =>
    expectReply(sse('"Bus "', '14', '"\\n\\"a\\""'), { text: 'Bus 14\n"a"' }));
});

describe('a hand-written server', () => {
  const bodies = {
    'a raw line break in JSON': 'data: {"token":"One\ntwo"}\n\n',
    'events that are framed twice': 'data: data: {"token":"One\\ntwo"}\ndata: \ndata: \n\n',
    'a quoted end mark': sse('"One"', '"\\ntwo"', '"[DONE]"'),
    'a special token': sse(
      ...['One', '\ntwo'].map((text) => ({ token: { text, special: false } })),
      { token: { text: '</s>', special: true }, generated_text: 'One\ntwo' },
    ),
    'items between a beginning and an end': ndjson(
      { type: 'begin' },
      ...['One', '\ntwo'].map((content) => ({ type: 'item', content })),
      { type: 'end' },
    ),
    'a flagged repeat': sse({ text: 'One' }, { text: '\ntwo' }, { text: 'One\ntwo', final: true }),
    'a flagged last token': sse({ text: 'One' }, { text: '\ntwo', done: true }),
    'a repeat with more': sse({ text: 'On' }, { text: 'e' }, { text: 'One\ntwo', done: true }),
    'a repeat in another field': sse({ token: 'One' }, { token: '\ntwo' }, { answer: 'One\ntwo' }),
    'a named repeat': named(['token', 'One\ntwo'], ['message_complete', { text: 'One\ntwo' }]),
    'a repeat as a message': ndjson(
      ...['One', '\ntwo'].map((content) => ({ role: 'assistant', content })),
      { role: 'assistant', content: 'One\ntwo', done: true },
    ),
    "a repeat in Ollama's shape": ndjson(
      ...['One', '\ntwo'].map((response) => ({ model: 'm', response, done: false })),
      { model: 'm', response: 'One\ntwo', done: true },
    ),
    'tokens named as final': named(['final_answer', 'One'], ['final_answer', '\ntwo']),
    'ids, prompts and marks': `event: session\ndata: s-1\n\n${sse(
      { type: 'user_message', content: 'Count' },
      { type: 'search', content: 'numbers' },
      'One\ntwo',
      '[END]',
    )}event: end\ndata: Stream ended\n\n`,
  };
  for (const [name, body] of Object.entries(bodies)) {
    it(`is read once with ${name}`, () => expectReply(body, { text: 'One\ntwo' }));
  }

  it('may name an error inside the event', async () => {
    for (const failure of [
      { event: 'error', data: 'Boom' },
      { type: 'error', content: 'Boom' },
    ]) {
      const { text, error } = await read(sse({ token: 'Hi' }, failure));
      expect([text, error.message]).to.deep.equal(['Hi', 'Boom']);
    }
  });

  it('is not understood if it sends lists, or objects as JavaScript prints them', async () => {
    for (const body of [
      named(['generating', ['On']], ['complete', ['One']]),
      sse('[object Object]'),
    ]) {
      const { text, error } = await read(body);
      expect([text, error.code]).to.deep.equal(['', 'unknown-format']);
    }
  });

  it('may send digits as a number', async () => {
    await expectReply(sse({ token: 'Gate ' }, { token: 0 }), { text: 'Gate 0' });
    await expectReply(chatStream('Gate ', 0, 7), { text: 'Gate 07' });
  });

  for (const text of [
    'HTTP/2 503 is a busy server.\nNote: wait.',
    'HTTP/1.1 404 Not Found\n\nThat is the line.',
    'HTTP/1.1 200 means yes',
    'message: hello',
    'For example:\n```\ndata: {"a":1}\n\ndata: {"a":2}\n\n```',
  ]) {
    it(`may answer ${JSON.stringify(text)}`, () => expectReply(text, { text }));
  }
});

describe('a Chat Completions gateway', () => {
  const fragment = (text, more) =>
    chunk({ tool_calls: [{ index: 0, ...more, function: { name: more?.name, arguments: text } }] });
  const opening = { id: 'a', name: 'f' };
  const calls = [{ name: 'f', input: { q: {} } }];
  const pieces = [fragment('{"q":', opening), fragment('{}'), fragment('}')];
  const bodies = {
    'sends the input again': [...pieces, fragment('{"q": {}}')],
    'sends the call again': [...pieces, fragment('{"q":{}}', opening)],
    'adds an empty input': [...pieces, fragment('{}')],
    'opens with an empty input': [fragment('{}', opening), fragment('{"q"'), fragment(':{}}')],
    'adds an empty call': [...pieces, chunk({ tool_calls: [{ index: 1, function: {} }] })],
  };
  for (const [name, events] of Object.entries(bodies)) {
    it(`gives one call when it ${name}`, async () => {
      const reply = await read(sse(...events, '[DONE]'));
      expect(reply.calls).to.deep.equal(calls);
      expect(reply.of('tool')[0].inputText ?? '{"q":{}}').to.equal('{"q":{}}');
    });
  }

  it('may send all the input so far each time', async () => {
    const events = [fragment('{"q"', opening), fragment('{"q":{'), fragment('{"q":{}}')];
    expect((await read(sse(...events, '[DONE]'))).calls).to.deep.equal(calls);
    const cutShort = [fragment('{"a":', opening), fragment('{"q":{}}')];
    expect((await read(sse(...cutShort, '[DONE]'))).calls).not.to.deep.equal(calls);
  });

  it('shows once what its last chunk repeats', async () => {
    const start = [chunk({ reasoning: 'Hm' }), chunk({ content: 'A' }), chunk({ content: ' b' })];
    const message = {
      reasoning: 'Hm',
      content: 'A b',
      tool_calls: [{ id: 'a', function: { name: 'f', arguments: '{"q":{}}' } }],
    };
    const once = { text: 'A b', thinking: 'Hm' };
    await expectReply(sse(...start, ...pieces, { choices: [{ message }] }), { ...once, calls });
    await expectReply(sse(...start, chunk({ content: 'A b' }, 'stop')), once);
    await expectReply(sse(chunk({ content: 'ha' }), chunk({ content: 'ha' }, 'stop')), {
      text: 'haha',
    });
  });
});

describe('a body that is not understood', () => {
  const bodies = {
    'unknown objects': [sse({ op: 1 }, { op: 2 }), '{"op":1}'],
    'unknown objects between known marks': [
      sse({ type: 'start' }, { op: 1 }, { done: true }),
      'op',
    ],
    'unknown names': ['event: run\ndata: r-17\n\nevent: end\ndata: end\n\n', 'event: run'],
    'fields under unknown names': [sse({ event: 'phase', data: 'PLANNING' }), 'PLANNING'],
    'lines of JSON labelled as text': [ndjson({ op: 1 }, { op: 2 }), '{"op":1}'],
    "Python's own notation": [sse("{'token': 'a'}", "{'token': 'b'}"), "{'token': 'a'}"],
    'objects that were encoded twice': [sse(JSON.stringify('{"op":1}')), 'op'],
    'events after a banner': [`Listening\n${sse({ op: 1 }, { op: 2 })}`, 'Listening'],
    'lines of tuples': [ndjson(['op', { a: 1 }], ['op', { a: 2 }]), '"a":1'],
  };
  for (const [name, [body, shown]] of Object.entries(bodies)) {
    it(`fails and draws nothing for ${name}`, async (test) => {
      const runner = httpRunner({ url: '/', fetch: async () => new Response(body) });
      for (const reply of [
        await read(new Response(body)),
        await open(test, { runner }).say('Hi'),
      ]) {
        expect([reply.text, reply.error?.code]).to.deep.equal(['', 'unknown-format']);
        expect(reply.error.message).to.contain(shown).and.contain('a function as "format"');
      }
    });
  }
});
