import { describe, it } from 'node:test';
import { expect } from 'chai';
import { decode, httpRunner, inspectStream } from '#sources';
import * as anthropic from '../formats/anthropic/index.js';
import * as plain from '../formats/text/index.js';
import { samples } from '../testing/samples.js';
import {
  bytes,
  chatStream,
  cut,
  named,
  ndjson,
  openStream,
  read,
  reduceAll,
  sse,
} from '../testing/streams.js';

const say = (delta) => ({ type: 'message.delta', kind: 'text', delta });
const format = (data) => (data.say === undefined ? undefined : say(data.say));

async function framesOf(body, options) {
  const frames = [];
  await read(body, { ...options, format: (...frame) => void frames.push(frame) });
  return frames;
}

describe('a function as format', () => {
  const events = [{ say: 'Hi' }, { other: 1 }, { say: ' there' }];
  const bodies = {
    SSE: sse(...events),
    'SSE with [DONE] and keep-alives': `: hi\n\nevent: ping\ndata: 1\n\ndata:\n\n${sse(...events, '[DONE]')}`,
    NDJSON: ndjson(...events),
    'a JSON array': JSON.stringify(events),
    'parsed objects': events,
  };
  for (const [name, body] of Object.entries(bodies)) {
    it(`reads ${name}, and ends as done with the body`, async () => {
      const { text, outcome, diagnostics } = await read(body, { format });
      expect([text, outcome, diagnostics]).to.deep.equal(['Hi there', 'done', []]);
    });
  }

  it('gets JSON of any kind or else the text, with the name of the event', async () => {
    const body = `${named(['pair', [{ a: 1 }, { b: 2 }]])}${sse('word', '"quoted"', '42', '1.50', ' ')}event: end\ndata:\n\n`;
    expect(await framesOf(body)).to.deep.equal([
      [[{ a: 1 }, { b: 2 }], 'pair'],
      ...['word', 'quoted', 42, '1.50', ' '].map((data) => [data, undefined]),
      ['', 'end'],
    ]);
  });

  it('gets a body with no framing as text', async () => {
    expect((await read(['It is ', '42'], { format: say })).text).to.equal('It is 42');
  });

  it('may start and end the run itself', async () => {
    const error = { code: 'quota', message: 'No credit' };
    const body = sse({ type: 'run.started' }, say('Hi'), {
      type: 'run.ended',
      outcome: 'failed',
      error,
    });
    expect(await read(body, { format: (event) => [event] })).to.deep.include({ text: 'Hi', error });
  });

  const faults = [
    ['throws', (data) => data.missing.field, /failed on \{"other":1\}: .*undefined/],
    ['returns an invalid event', () => say(undefined), /returned a malformed message.delta.*delta/],
    ['returns an unknown event', () => ({ type: 'text' }), /returned an event with unknown type/],
    ['is async', async () => say('a'), /must not be async/],
  ];
  for (const [name, fault, message] of faults) {
    it(`fails the run at once and keeps the text when it ${name}`, async () => {
      const source = openStream(sse(...events));
      const { text, error } = await read(source.stream, { format: (d) => format(d) ?? fault(d) });
      expect([text, error.code, source.isCancelled]).to.deep.equal(['Hi', 'format', true]);
      expect(error.message).to.match(message);
    });
  }

  it("leaves the server's errors to be read, unless it takes them", async () => {
    const body = sse({ say: 'Hi' }, { error: 'Boom' });
    expect((await read(body, { format })).error.message).to.equal('Boom');
    expect((await read(body, { format: (data) => say(data.say) })).error.message).to.equal('Boom');
    expect((await read(body, { format: (data) => format(data) ?? [] })).outcome).to.equal('done');
    const refusal = Response.json({ message: 'Sign in' }, { status: 401 });
    expect((await read(refusal, { format })).error.message).to.equal('Sign in');
  });

  it('is cut off by half an event, and says so when it understood nothing', async () => {
    expect((await read(`${sse({ say: 'Hi' })}data: {"sa`, { format })).error.code).to.equal(
      'cut-off',
    );
    const { error } = await read(sse({ other: 1 }), { format });
    expect(error.message).to.match(/made no event.*\{"other":1\}/);
  });
});

describe('a Format object', () => {
  it('gets a decoder for each response, and is cut off without its end', async () => {
    const counting = {
      name: 'counting',
      createDecoder(output) {
        let count = 0;
        return {
          read(data) {
            if (data.bye) output.endMessage('stop');
            else output.delta('text', `${++count}`);
            return true;
          },
        };
      },
    };
    const whole = sse({ a: 1 }, { a: 1 }, { bye: true });
    expect(await read(whole, { format: counting })).to.include({ text: '12', outcome: 'done' });
    const { text, error } = await read(sse({ a: 1 }), { format: counting });
    expect([text, error.code]).to.deep.equal(['1', 'cut-off']);
    expect((await inspectStream(whole, { format: counting })).format).to.equal('counting');
  });

  it('reads JSON lines also when it takes text', async () => {
    const createDecoder = (output) => ({
      read: (data) => (output.delta('text', data.say), true),
      readText: (text) => output.delta('text', text),
    });
    const options = { format: { name: 'both', createDecoder } };
    expect((await read(ndjson({ say: 'Hi' }), options)).text).to.equal('Hi');
    expect((await read('Hi', options)).text).to.equal('Hi');
  });

  it('is what a built-in format is', async () => {
    const { events } = await read(samples.anthropic, { format: anthropic.format });
    expect(events).to.deep.equal((await read(samples.anthropic)).events);
  });
});

describe('what cannot be guessed', () => {
  it('takes a raw body as text, whatever it looks like', async () => {
    for (const text of [chatStream('Hi'), '{"text":"a"}', '<html>', 'HTTP/1.1 404 means\n\nthis']) {
      const body = cut(bytes(text), [3]);
      expect(await read(body, { framing: 'raw' })).to.include({ text, outcome: 'done' });
    }
  });

  it('reads SSE after a banner, and NDJSON line by line', async () => {
    expect((await read(`Welcome\n${sse('Hi')}`, { framing: 'sse' })).text).to.equal('Hi');
    expect((await read('"Hi"\n" you"\n', { framing: 'ndjson' })).text).to.equal('Hi you');
    const frames = await framesOf('["a",1]\r\n\r\nT|word', { framing: 'ndjson' });
    expect(frames.map(([data]) => data)).to.deep.equal([['a', 1], 'T|word']);
  });

  it('still reads an error status in its own framing', async () => {
    for (const framing of ['raw', 'sse', 'ndjson']) {
      const response = new Response('{\n"error": "Busy"\n}', { status: 503 });
      expect((await read(response, { framing })).error.message).to.equal('Busy');
    }
  });

  it('keeps the space after "data:" when asked, also on a single format', async () => {
    const body = 'data:Two\n\ndata: words\n\ndata: \n\ndata:here\n\ndata:[DONE]\n\n';
    expect((await read(body, { padding: 'keep' })).text).to.equal('Two words here');
    expect((await reduceAll(plain.decode(body, { padding: 'keep' }))).text).to.equal(
      'Two words here',
    );
  });

  it('shows cumulative text once, and follows a revision', async () => {
    const body = sse(...['It', 'It iz', 'It is', 'It is', 'It is so'].map((text) => ({ text })));
    expect((await read(body, { cumulative: true })).text).to.equal('It is so');
    const tagged = chatStream('<think>Hm', '<think>Hmm</think>A', '<think>Hmm</think>All');
    expect(await read(tagged, { cumulative: true })).to.include({ thinking: 'Hmm', text: 'All' });
  });

  it('follows cumulative text past a call, whether it goes on or starts afresh', async () => {
    const call = { type: 'tool.start', callId: 'a', name: 'look' };
    for (const after of [
      ['One.Tw', 'One.Too', 'One.Two'],
      ['Tw', 'Two'],
    ]) {
      const { of } = await read([say('One.'), call, ...after.map(say)], { cumulative: true });
      expect(of('text').map(({ text }) => text)).to.deep.equal(['One.', 'Two']);
    }
  });

  it('refuses a value that means nothing, and names those that do', () => {
    const cases = [
      [{ framing: 'json' }, /"framing" cannot be "json".*raw, sse, ndjson/],
      [{ padding: true }, /"padding" cannot be true.*keep/],
      [{ cumulative: 'yes' }, /"cumulative" cannot be "yes"/],
      [{ format: {} }, /"format" must be a name, a function/],
    ];
    for (const [options, message] of cases) {
      expect(() => decode('', options)).to.throw(TypeError, message);
      expect(() => httpRunner({ url: '/', ...options })).to.throw(TypeError, message);
    }
  });
});
