import { describe, it } from 'node:test';
import { expect } from 'chai';
import fc from 'fast-check';
import { parseAnsi } from './ansi.js';

const spansOf = (output: string) => parseAnsi(output).map(({ text, classes }) => [text, classes]);

describe('parseAnsi', () => {
  it('follows colours and attributes until they are reset', () => {
    expect(spansOf('a\x1b[1;91mb\nc\x1b[22md\x1b[me')).to.deep.equal([
      ['a', ''],
      ['b\nc', 'red bold'],
      ['d', 'red'],
      ['e', ''],
    ]);
  });

  it('maps 256 and true colours to the theme, and ignores backgrounds', () => {
    expect(spansOf('\x1b[38;5;46ma\x1b[38;2;20;40;250mb\x1b[0;48;2;1;2;3mc')).to.deep.equal([
      ['a', 'green'],
      ['b', 'blue'],
      ['c', ''],
    ]);
  });

  it('drops cursor movement, titles, link targets and an unfinished escape', () => {
    const output =
      '\x1b[2K\x1b]0;title\x07\x1b]8;;http://127.0.0.1\x1b\\link\x1b]8;;\x1b\\\x1b(B\x1b[3';
    expect(spansOf(output)).to.deep.equal([['link', '']]);
  });

  it('keeps the last state of a progress line, and reads CRLF as LF', () => {
    expect(spansOf('10%\r90%\r\ndone\r\n')).to.deep.equal([['90%\ndone\n', '']]);
  });

  it('never lets an escape through', () => {
    const unit = fc.constantFrom(...'\x1b\x1b[];m38520\x07\\a\r\n');
    const isClean = (output: string) =>
      parseAnsi(output).every(({ text }) => !text.includes('\x1b'));
    fc.assert(fc.property(fc.string({ unit, maxLength: 40 }), isClean), { seed: 5, numRuns: 500 });
  });
});
