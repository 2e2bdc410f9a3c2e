import { expect } from 'chai';
import { describe, it } from 'node:test';
import { wordChanges } from './word-changes.js';

const marked = (...lines: [string, string]) =>
  wordChanges(...lines)?.map((ranges, side) => ranges.map((range) => lines[side].slice(...range)));

describe('wordChanges', () => {
  it('marks whole words, and joins neighbours', () => {
    expect(marked('let total = sum(a, b);', 'let grand total = add(a, b);')).to.eql([
      ['sum'],
      ['grand ', 'add'],
    ]);
  });

  it('marks a change of indentation', () => {
    expect(marked('\tgo();', '  go();')).to.eql([['\t'], ['  ']]);
  });

  it('never splits a character', () => {
    expect(marked('status: 😀 今天很好', 'status: 😁 今天不好')).to.eql([
      ['😀', '很'],
      ['😁', '不'],
    ]);
  });

  it('leaves unrelated and very long lines unmarked', () => {
    expect(marked('return cached;', 'throw new Error(message);')).to.equal(undefined);
    expect(marked('a '.repeat(500), 'b '.repeat(500))).to.equal(undefined);
  });
});
