import { describe, it } from 'node:test';
import { expect } from 'chai';
import { decode } from '#sources';
import { decodeWith } from '../decode/decode-with.js';
import { samples } from '../testing/samples.js';
import { chatStream, chunk, cut, openStream, read, reduceAll, sse } from '../testing/streams.js';
import { formatLoader } from './on-demand.js';

const detector = await formatLoader()();

describe('a protocol that loads on demand', () => {
  const bodies = {
    ...samples,
    'a reply after a greeting, with a broken event':
      sse('hi', chunk({ content: 'a' }), '{"x') + chatStream('b'),
    'a reply that is known only at its end': 'data: {"choices":[{"message":{"content":"Hi"}}]}',
    'raw text': 'Just words',
    'bare tokens after a start': sse({ type: 'start' }, 'a\nb', ' "c"', '[DONE]'),
    'tokens in JSON': sse({ type: 'start' }, { token: 'a' }, { token: 'b' }),
    'a list in one event': sse([chunk({ content: 'a' }), chunk({ content: 'b' }, 'stop')]),
  };
  for (const [name, body] of Object.entries(bodies)) {
    it(`reads ${name} as decode does`, async () => {
      const diagnostics = [];
      const onDiagnostic = (diagnostic) => diagnostics.push(diagnostic);
      const { events } = await reduceAll(decodeWith(detector, cut(body, [50]), { onDiagnostic }));
      expect(await read(body)).to.deep.include({ events, diagnostics });
    });
  }

  it('keeps what came before the connection broke', async () => {
    const body = (function* () {
      yield sse(chunk({ content: 'So far' }));
      throw new TypeError('terminated');
    })();
    const { text, error } = await reduceAll(decodeWith(detector, body));
    expect([text, error.code]).to.deep.equal(['So far', 'cut-off']);
  });

  it('fails the run and lets go of the body if its code fails to load, or never comes', async () => {
    const failing = () => Promise.reject(new Error('Offline'));
    for (const [claim, message] of [
      [failing, /Offline/],
      [() => new Promise(() => {}), /did not load/],
    ]) {
      const source = openStream(chatStream('Hi'));
      const events = decodeWith({ ...detector, claim }, source.stream, { silenceTimeout: 20 });
      expect((await reduceAll(events)).error.message).to.match(message);
      expect(source.isCancelled).to.equal(true);
    }
  });

  it('is not how decode works, which reads a synchronous body at once', () => {
    const events = [];
    decode(samples.anthropic).subscribe((event) => events.push(event));
    expect(events.at(-1)).to.deep.equal({ type: 'run.ended', outcome: 'done' });
  });
});
