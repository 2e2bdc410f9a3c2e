import { describe, it } from 'node:test';
import { expect } from 'chai';
import fc from 'fast-check';
import { from } from 'rxjs';
import { decode, inspectStream } from '#sources';
import { limits } from '../limits.js';
import { anthropicEvents, samples } from '../testing/samples.js';
import { until } from '#transports/testing/sessions.js';
import {
  bytes,
  chatStream,
  chunk,
  cut,
  ndjson,
  openStream,
  read,
  reduceAll,
  sse,
} from '../testing/streams.js';

const sizes = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 });
const respond = (body, type, init) =>
  new Response(body, { headers: { 'content-type': type }, ...init });

for (const [format, sample] of Object.entries(samples)) {
  describe(`a reply in ${format}`, () => {
    it('is detected and read, with nothing skipped', async () => {
      const { text, thinking, calls, outcome, diagnostics } = await read(sample);
      expect({ text, thinking, calls, outcome, diagnostics }).to.deep.equal({
        text: 'Héllo 🌍',
        thinking: 'Hmm',
        calls: [{ name: 'look', input: { q: 'a' } }],
        outcome: 'done',
        diagnostics: [],
      });
      expect((await inspectStream(sample)).format).to.equal(format);
    });

    it('is read by its own entry point', async () => {
      const alone = await import(`../formats/${format}/index.js`);
      expect((await reduceAll(alone.decode(sample))).text).to.equal('Héllo 🌍');
    });

    it('gives the same events with any line ends, a BOM, no spaces and any cuts', async () => {
      const { events } = await read(sample);
      const variants = [
        sample.replaceAll('\n', '\r\n'),
        sample.replaceAll('\n', '\r'),
        `\uFEFF${sample.replaceAll('data: ', 'data:')}`,
        sample.trimEnd(),
        sample.replaceAll('\n\n', '\n'),
      ];
      const property = fc.asyncProperty(fc.constantFrom(...variants), sizes, async (text, cuts) => {
        expect((await read(cut(bytes(text), cuts))).events).to.deep.equal(events);
      });
      await fc.assert(property, { seed: 1, numRuns: 25 });
    });

    it('fails as cut off when it stops early, and keeps the text', async () => {
      const afterText = sample.indexOf('\n', sample.indexOf('🌍')) + 1;
      const { error, text } = await read(sample.slice(0, afterText + 25));
      expect([error.code, text]).to.deep.equal(['cut-off', 'Héllo 🌍']);
    });

    it('gives well-formed events whatever stands in place of a field', async () => {
      const fields = [...sample.matchAll(/(?<="\w+":)("[^"\\]*"|\d+|\[\]|\{\})/g)];
      const odd = fc.constantFrom('null', '7', '"constructor"', '[null]', '{}', 'true', '""');
      const property = fc.asyncProperty(fc.constantFrom(...fields), odd, async (field, value) => {
        await read(
          sample.slice(0, field.index) + value + sample.slice(field.index + field[0].length),
        );
      });
      await fc.assert(property, { seed: 2, numRuns: 100 });
    });
  });
}

describe('decode', () => {
  const { anthropic } = samples;
  const bodies = {
    'a response': () => new Response(anthropic),
    'a promise of one': () => Promise.resolve(new Response(anthropic)),
    'a stream': () => new Response(anthropic).body,
    'a blob': () => new Blob([anthropic]),
    'a buffer': () => bytes(anthropic).buffer,
    'an Observable': () => from(cut(anthropic, [7])),
    'a list of objects': () => anthropicEvents,
    'an async iterable': async function* () {
      yield* anthropicEvents;
    },
    'UTF-16': () => cut(Buffer.from(`\uFEFF${anthropic}`, 'utf16le'), [1, 3]),
    'big-endian UTF-16': () => Buffer.from(`\uFEFF${anthropic}`, 'utf16le').swap16(),
    'UTF-16 that is only declared': () =>
      respond(Buffer.from(anthropic, 'utf16le'), 'text/event-stream; charset=UTF-16LE'),
    'SSE with a wrong charset': () => respond(anthropic, 'text/event-stream; charset=ISO-8859-1'),
  };
  for (const [name, body] of Object.entries(bodies)) {
    it(`takes ${name}`, async () => {
      expect((await read(body())).events).to.deep.equal((await read(anthropic)).events);
    });
  }

  it('shows nothing for comments, pings and empty data', async () => {
    const noise =
      ': keep-alive\n\ndata:\n\nevent: ping\ndata: {"type":"ping"}\n\nretry: 5\nid: 1\n\n';
    const { text, diagnostics } = await read(noise + anthropic.replaceAll('\n\n', `\n\n${noise}`));
    expect([text, diagnostics]).to.deep.equal(['Héllo 🌍', []]);
  });

  it('reports what it skips, with the line, and goes on', async () => {
    const { text, outcome, diagnostics } = await read(
      sse(chunk({ content: 'a' }), '{"broken', { type: 'novel' }) + chatStream('b'),
    );
    expect([text, outcome]).to.deep.equal(['ab', 'done']);
    expect(diagnostics.map(({ code, line }) => [code, line])).to.deep.equal([
      ['malformed-event', 3],
      ['unknown-event', 5],
    ]);
  });

  it('finds the next JSON line after a broken one', async () => {
    const line = (content, done) => ndjson({ model: 'm', message: { content }, done });
    const body = `${line('a', false)}{"model":"m",\n${line('b', false)}{"mod\nlog\n${line('c', true)}`;
    const { text, diagnostics } = await read(body);
    expect([text, diagnostics.map(({ line }) => line)]).to.deep.equal(['abc', [2, 4, 5]]);
  });

  it('reads objects that have nothing between them', async () => {
    const body = [chunk({ content: '}{' }), chunk({}, 'stop')]
      .map((c) => JSON.stringify(c))
      .join('');
    expect(await read(body)).to.include({ text: '}{', outcome: 'done' });
  });

  it('drops a greeting that comes before the protocol begins', async () => {
    expect((await read(sse('connected') + chatStream('Hi'))).text).to.equal('Hi');
  });

  it('names the formats when given one that does not exist', () => {
    expect(() => decode('', { format: 'antropic' })).to.throw(/no format "antropic".*anthropic/);
  });

  it('cancels the body when unsubscribed', async () => {
    const [stream, late] = [openStream('Hel'), openStream()];
    decode(new Response(stream.stream)).subscribe().unsubscribe();
    decode(Promise.resolve(new Response(late.stream)))
      .subscribe()
      .unsubscribe();
    await until(() => stream.isCancelled && late.isCancelled);
  });
});

describe('a failure', () => {
  const page = '<!DOCTYPE html>\n<html><head><title>502 Bad Gateway</title></head></html>';
  const json = (value, status) => Response.json(value, { status });
  const cases = [
    ['an empty body', () => new Response(''), 'empty', /empty/],
    ['only keep-alives', () => ': ping\n\n: ping\n\n', 'empty', /empty/],
    ['a run with no content', () => chatStream(), 'empty', /empty/],
    ['only white space', () => new Response(' \n'), 'empty', /empty/],
    [
      'a 200 with an error',
      () => json({ error: { message: 'No credit', code: 'quota' } }),
      'quota',
      /^No credit$/,
    ],
    [
      'a 200 with a string error',
      () => json({ error: 'model not found' }),
      'provider',
      /^model not found$/,
    ],
    [
      'a 200 that says it failed',
      () => json({ success: false, message: 'Nope' }),
      'provider',
      /^Nope$/,
    ],
    [
      'a provider status',
      () => json({ type: 'error', error: { type: 'overloaded_error', message: 'Busy' } }, 529),
      'overloaded_error',
      /^Busy$/,
    ],
    [
      'a validation status',
      () => json({ detail: [{ msg: 'Field required' }] }, 422),
      'http-422',
      /^Field required$/,
    ],
    [
      'a status with text',
      () => new Response('Sign in first', { status: 401 }),
      'http-401',
      /401: Sign in first/,
    ],
    ['a status with no body', () => new Response(null, { status: 503 }), 'http-503', /503/],
    ['a proxy page', () => respond(page, 'text/html', { status: 502 }), 'http-502', /Bad Gateway$/],
    [
      'a page with a 200',
      () => respond(page, 'text/html'),
      'html',
      /web page \("502 Bad Gateway"\)/,
    ],
    ['unknown JSON', () => json({ rows: 3 }), 'unknown-format', /\{"rows":3\}/],
    ['unmarked UTF-16', () => Buffer.from('Hi', 'utf16le'), 'unknown-format', /UTF-16 with no/],
    ['half a JSON reply', () => '{"choices":[{"message":{"content":"Hel', 'cut-off', /cut off/],
    [
      'an unreachable server',
      () => Promise.reject(new TypeError('fetch failed')),
      'network',
      /fetch failed/,
    ],
  ];
  for (const [name, body, code, message] of cases) {
    it(`names its cause for ${name}`, async () => {
      const { outcome, error } = await read(body());
      expect([outcome, error.code]).to.deep.equal(['failed', code]);
      expect(error.message).to.match(message);
    });
  }

  const partial = sse(chunk({ content: 'So far' }));

  it('keeps the text before an error event', async () => {
    for (const failure of [
      'event: error\ndata: Boom\n\n',
      '{\n  "error": {"message": "Boom"}\n}',
    ]) {
      const { text, error } = await read(partial + failure);
      expect([text, error.message]).to.deep.equal(['So far', 'Boom']);
    }
  });

  it('keeps the text when the connection breaks, even plain text', async () => {
    for (const start of [partial, 'So far']) {
      const { text, error } = await read(
        (async function* () {
          yield start;
          throw new TypeError('terminated');
        })(),
      );
      expect([text, error.code]).to.deep.equal(['So far', 'cut-off']);
    }
  });

  it('is an interruption when the caller aborts the request', async () => {
    const { outcome } = await read(Promise.reject(new DOMException('Aborted', 'AbortError')));
    expect(outcome).to.equal('interrupted');
  });

  it('notices silence, and lets go of the body', async () => {
    const source = openStream(partial);
    const { text, error } = await read(source.stream, { silenceTimeout: 20 });
    expect([text, error.code, source.isCancelled]).to.deep.equal(['So far', 'silence', true]);
  });

  it('is not caused by a long wait with keep-alives', async (test) => {
    test.mock.timers.enable({ apis: ['setTimeout', 'Date'] });
    const { outcome } = await read(
      (async function* () {
        for (let minute = 0; minute < 20; minute++) {
          yield ': alive\n\n';
          for (let second = 0; second < 60; second++) test.mock.timers.tick(1000);
        }
        yield chatStream('At last');
      })(),
    );
    expect(outcome).to.equal('done');
  });

  it('is not caused by a server that leaves a finished stream open', async () => {
    const { outcome } = await read(openStream(chatStream('Hi')).stream, { silenceTimeout: 20 });
    expect(outcome).to.equal('done');
  });

  it('refuses an endless event or tool input, and keeps what came before', async () => {
    const filler = 'x'.repeat(1_000_000);
    const fragment = chunk({
      tool_calls: [{ index: 0, id: 'a', function: { arguments: filler } }],
    });
    for (const [opening, repeated, limit] of [
      ['data: ', filler, limits.eventLength],
      ['', fragment, limits.toolInputLength],
    ]) {
      const { text, error } = await read(
        (function* () {
          yield partial + opening;
          for (;;) yield repeated;
        })(),
      );
      expect([text, error.code]).to.deep.equal(['So far', 'limit']);
      expect(error.message).to.contain(limit.toLocaleString('en'));
    }
  });
});

describe('plain text', () => {
  const texts = [
    'Hello\n\nworld',
    '[A link](x) and {braces}',
    ':) hi',
    'id: 5\nname: x',
    '<b>Bold</b>',
    '42',
    'data',
    '[DONE]',
    'a',
    '```json\n{"a":1}\n```',
  ];
  for (const text of texts) {
    it(`keeps ${JSON.stringify(text)} however it is cut`, async () => {
      for (const size of [1, 3, 100]) {
        expect(await read(cut(bytes(text), [size]))).to.include({ text, outcome: 'done' });
      }
    });
  }

  it('is told by its content, not by its label', async () => {
    for (const type of ['text/event-stream', 'text/html']) {
      expect((await read(respond('Hello', type))).text).to.equal('Hello');
    }
    expect((await read(respond(chatStream('Hello'), 'text/plain'))).text).to.equal('Hello');
  });

  it('is read in its declared charset', async () => {
    const body = respond(Buffer.from('Café', 'latin1'), 'text/plain;charset=ISO-8859-1');
    expect((await read(body)).text).to.equal('Café');
  });

  it('keeps JSON that the model wrote', async () => {
    const text = '{"rows": 3} is the object.';
    expect((await read(respond(text, 'text/plain'))).text).to.equal(text);
  });

  it('is cut off when its last event is half of one', async () => {
    const { text, error } = await read(`${sse({ token: 'Hi' })}data: {"tok`);
    expect([text, error.code]).to.deep.equal(['Hi', 'cut-off']);
  });

  it('is found on data lines and in the usual fields', async () => {
    const bodies = [
      sse('Hi', ' ', '42', '[DONE]'),
      sse('"Hi"', '" 42"'),
      sse({ token: 'Hi' }, { token: ' 42' }, { type: 'done', text: 'Hi 42' }),
      ndjson({ type: 'status', message: 'Thinking' }, { type: 'chunk', content: 'Hi 42' }),
      Response.json({ reply: 'Hi 42' }),
      Response.json('Hi 42'),
    ];
    for (const body of bodies)
      expect(await read(body)).to.include({ text: 'Hi 42', outcome: 'done' });
  });
});
