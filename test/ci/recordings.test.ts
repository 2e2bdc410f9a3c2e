import { readFileSync } from 'node:fs';
import { describe, it } from 'node:test';
import { expect } from 'chai';
import fc from 'fast-check';
import { summaryOf } from '#daemon/inspect/summary.js';
import { inspectStream } from '#sources';
import { cut } from '#protocols/testing/streams.js';

const folder = new URL('../../../shared/streams/', import.meta.url);
const load = (file) => readFileSync(new URL(file, folder));

describe('the recorded streams', () => {
  const index = JSON.parse(load('index.json'));
  for (const { file, expected, protocol } of index) {
    it(`${file} gives its expected result, whole and cut at random bytes`, async () => {
      const body = load(file);
      const whole = await inspectStream(body);
      const { event: ending } = whole.events.at(-1);
      expect(summaryOf(whole)).to.deep.equal(JSON.parse(load(expected)));
      expect([whole.format, whole.diagnostics]).to.deep.equal([protocol, []]);
      expect(ending.outcome === 'failed').to.equal(whole.statesError);

      const sizes = fc.array(fc.integer({ min: 1, max: 300 }), { minLength: 1 });
      const property = fc.asyncProperty(sizes, async (cuts) => {
        expect(JSON.stringify(await inspectStream(cut(body, cuts)))).to.equal(
          JSON.stringify(whole),
        );
      });
      await fc.assert(property, { seed: 6, numRuns: 8, examples: [[[1]]] });
    });
  }
});
