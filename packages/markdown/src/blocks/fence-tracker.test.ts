import { expect } from 'chai';
import fc from 'fast-check';
import { describe, it } from 'node:test';
import { MarkdownStream } from '../markdown-stream.js';
import { isContainer } from './block.js';
import { FenceTracker } from './fence-tracker.js';

function endsInFence(text: string) {
  const stream = new MarkdownStream();
  stream.write(text);
  let block = stream.read(true);
  while (block && isContainer(block)) block = block.items.at(-1);
  return block?.type === 'code' && block.fence !== '' && !block.terminated;
}

const lines = fc.array(
  fc.constantFrom(
    '```',
    '````',
    '~~~',
    '```js',
    '```diff',
    '```markdown',
    ' ```',
    'a',
    '``` `',
    'a;```',
    '```So it ends.',
    'Run:```sh\nls',
  ),
  { minLength: 1, maxLength: 8 },
);
const containers = fc.constantFrom(['', ''], ['> ', '> '], ['1. ', '   '], ['> - ', '>   ']);

describe('FenceTracker', () => {
  it('agrees with the parser on whether a text ends inside a fence', () => {
    const property = fc.property(lines, containers, fc.boolean(), (all, [first, rest], isCrlf) => {
      const text = [`${first}Text`, ...all.map((line) => line.replace(/^/gm, rest))]
        .join('\n')
        .replaceAll('\n', isCrlf ? '\r\n' : '\n');
      const tracker = new FenceTracker();
      for (const character of text) tracker.write(character);
      expect(tracker.open !== undefined, text).to.equal(endsInFence(text));
    });
    fc.assert(property, { seed: 12, numRuns: 2000 });
  });
});
