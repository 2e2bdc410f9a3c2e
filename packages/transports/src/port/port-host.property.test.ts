import { it } from 'node:test';
import fc from 'fast-check';
import { portHost, serveHost } from '#sources';
import {
  breaks,
  breaksAfter,
  countingEngine,
  expectExactlyOnce,
  scripts,
} from '../testing/drops.js';

it('portHost runs each command once or refuses it, wherever its worker is replaced', () =>
  fc.assert(
    fc.asyncProperty(scripts, breaks, async (script, counts) => {
      const isBreak = breaksAfter(counts);
      const ran = [];
      const deliver = (port, data) => port.dispatchEvent(new MessageEvent('message', { data }));
      let worker;
      let engine;
      // As on a broadcast channel, a frame reaches whichever worker is there when it arrives.
      const page = Object.assign(new EventTarget(), {
        postMessage: (data) => setImmediate(() => (isBreak() ? replace() : deliver(worker, data))),
      });
      function replace() {
        const own = Object.assign(new EventTarget(), {
          postMessage(data) {
            if (own !== worker) return;
            if (data.kind !== 'ready' && isBreak())
              (queueMicrotask(replace), (worker = new EventTarget()));
            else setImmediate(() => deliver(page, data));
          },
        });
        worker = own;
        engine = countingEngine({ conversation: engine?.conversation }, ran);
        serveHost(engine, own);
      }
      replace();
      const host = portHost(page);
      await expectExactlyOnce(host, script, ran, () => engine.conversation);
      host.close();
    }),
    { seed: 12, numRuns: 200 },
  ));
