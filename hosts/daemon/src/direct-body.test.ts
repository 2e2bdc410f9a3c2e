import { once } from 'node:events';
import { describe, it } from 'node:test';
import { createGzip } from 'node:zlib';
import { expect } from 'chai';
import { decode } from '#sources';
import { serveOnLoopback } from '../../../test/support/loopback.js';
import { until } from '../../../test/support/until.js';
import { proxyFetch } from './proxy-fetch.js';

const chunk = (content: string) =>
  `data: ${JSON.stringify({ choices: [{ delta: { content } }] })}\n\n`;

/** A reply that the test writes by hand, after a redirect that has a body of its own. */
async function open(test, isCompressed = false) {
  let response, out;
  const site = await serveOnLoopback((request, outgoing) => {
    if (request.url === '/') return outgoing.writeHead(307, { location: '/moved' }).end('Moved');
    const encoding = isCompressed && { 'content-encoding': 'gzip' };
    outgoing.writeHead(200, { 'content-type': 'text/event-stream', ...encoding }).flushHeaders();
    out = response = outgoing;
    if (isCompressed) (out = createGzip({ flush: 2 })).pipe(outgoing);
  });
  test.after(site.close);
  const reply = await proxyFetch({})(site.url, { method: 'POST', body: '{}' });
  return { reply, response, out };
}

function read(reply: Response) {
  const seen = { text: '', ended: undefined };
  const subscription = decode(reply).subscribe((event) => {
    if (event.type === 'message.delta') seen.text += event.delta;
    if (event.type === 'run.ended') seen.ended = event;
  });
  const has = (text: string) => until(() => seen.text === text);
  return { seen, subscription, has };
}

describe("a reply through the daemon's fetch", () => {
  for (const isCompressed of [false, true]) {
    it(`keeps its order from before it is read to its end${isCompressed ? ', gzipped' : ''}`, async (test) => {
      const { reply, out } = await open(test, isCompressed);
      const pieces = Array.from({ length: 300 }, (_, count) => `${count}é${' '.repeat(300)}`);
      for (const piece of pieces.slice(0, 250)) out.write(chunk(piece));
      const { seen, has } = read(reply);
      await has(pieces.slice(0, 250).join(''));
      for (const piece of pieces.slice(250)) out.write(chunk(piece));
      out.end('data: [DONE]\n\n');
      expect((await until(() => seen.ended)).outcome).to.equal('done');
      expect(seen.text).to.equal(pieces.join(''));
    });
  }

  it('keeps what came before a break, and names the break', async (test) => {
    const { reply, response } = await open(test);
    const { seen, has } = read(reply);
    response.write(chunk('One'));
    await has('One');
    response.write(chunk(' two'), () => response.destroy());
    expect((await until(() => seen.ended)).error.message).to.include('cut off');
    expect(seen.text).to.equal('One two');
  });

  it('hangs up when its reader leaves', async (test) => {
    const { reply, response } = await open(test);
    const { seen, subscription, has } = read(reply);
    response.write(chunk('One'));
    await has('One');
    subscription.unsubscribe();
    await once(response, 'close');
    expect(seen.ended).to.equal(undefined);
  });

  it('is an ordinary body to any other reader', async (test) => {
    const { reply, response } = await open(test);
    response.write('One', () => response.end(' two'));
    expect(await reply.text()).to.equal('One two');
  });
});
