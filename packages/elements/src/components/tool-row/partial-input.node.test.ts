import { describe, it } from 'node:test';
import { expect } from 'chai';
import fc from 'fast-check';
import { PartialInput } from './partial-input.js';

function valuesOf(...deltas: string[]) {
  const input = new PartialInput();
  let text = '';
  return deltas.map((delta) => input.read((text += delta)));
}

describe('the input of a call while it streams', () => {
  it('has each field once its value begins, and never changes a value that it gave', () => {
    const values = valuesOf(
      '',
      '{"ci',
      'ty":"Os',
      'lo","seats":[{"n":1},',
      '{"n":"\ud83d',
      '\ude00',
    );
    expect(values).to.eql([
      undefined,
      {},
      { city: 'Os' },
      { city: 'Oslo', seats: [{ n: 1 }] },
      { city: 'Oslo', seats: [{ n: 1 }, { n: '' }] },
      { city: 'Oslo', seats: [{ n: 1 }, { n: '😀' }] },
    ]);
    expect(values[5].seats[0]).to.equal(values[3].seats[0]);
  });

  it('ends as JSON.parse reads it, however it is cut', () => {
    const property = fc.property(
      fc.json({ stringUnit: 'grapheme' }),
      fc.integer({ min: 1, max: 9 }),
      (json, size) => {
        const text = `{"__proto__":${json}}`;
        fc.pre(text.length < 200);
        const values = valuesOf(...text.match(new RegExp(`[^]{1,${size}}`, 'g'))!);
        expect(JSON.stringify(values.at(-1))).to.equal(JSON.stringify(JSON.parse(text)));
      },
    );
    fc.assert(property, { seed: 15, numRuns: 300 });
  });

  it('stays as it was when the text stops being JSON, and starts over for another text', () => {
    const input = new PartialInput();
    expect(['{"a":1,', '{"a":1,]', '{"b":"'].map((text) => input.read(text))).to.eql([
      { a: 1 },
      { a: 1 },
      { b: '' },
    ]);
    expect(valuesOf('['.repeat(100_000))).to.eql([undefined]);
  });

  it('copies in proportion to its size', () => {
    const copied = (count: number) =>
      [...new Set(valuesOf('[', ...Array(count).fill('1,')))].reduce(
        (sum, { length }) => sum + length,
        0,
      );
    expect(copied(40_000) / copied(10_000)).to.be.below(4.5);
  });
});
