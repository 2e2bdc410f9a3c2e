import { expect } from 'chai';
import { describe, it } from 'node:test';
import { findPatches } from './find-patches.js';

const patch = '--- a/f\n+++ b/f\n@@\n ```\n-a\n+b\n';
const fenced = `\`\`\`diff\n${patch}\`\`\``;
const prefixed = (prefix: string) => fenced.replace(/^/gm, prefix);

describe('findPatches', () => {
  it('finds closed fences wherever markdown allows them', () => {
    const answers = [
      fenced,
      `Text\n~~~PATCH title="x"\n${patch}~~~~  \nMore`,
      `\uFEFF${fenced.replaceAll('\n', '\r\n')}`,
      `1. Step\n   - Inner\n\n${prefixed('     ')}\n2. Next`,
      `- ${prefixed('  ').trimStart()}`,
      prefixed('> '),
      `Like so:\n\n${prefixed('    ')}`,
      `Like so:${fenced}And then more.`,
      `1. Step\n   ${fenced}\n2. Next`,
      `\`\`\`js\nx\n\`\`\`\n${fenced}`,
    ];
    for (const answer of answers) expect(findPatches(answer), answer).to.eql([patch]);
  });

  it('offers nothing at any point before the fence has closed (L7)', () => {
    for (let length = 0; length < fenced.length; length++) {
      expect(findPatches(fenced.slice(0, length))).to.eql([]);
    }
    expect(findPatches(`${prefixed('> ').slice(0, -5)}\n\`\`\``)).to.eql([]);
  });

  it('passes over examples: inside other code, or naming no file', () => {
    const answers = [
      `\`\`\`\`text\n${fenced}\n\`\`\`\``,
      `\`\`\`markdown\n\`\`\`sh\nx\n\`\`\`\n${fenced.replace(' ```\n', '')}\n\`\`\``,
      `Like so:\n\n    code\n${prefixed('    ')}`,
      '```diff\n-old\n+new\n```',
    ];
    for (const answer of answers) expect(findPatches(answer), answer).to.eql([]);
  });
});
