import { readFileSync } from 'node:fs';
import { describe, it } from 'node:test';
import { expect } from 'chai';
import { filesUnder } from '../../../../scripts/lib/project.mjs';
import { customPropertyOf, tokenDefaults } from './tokens.js';

const names = Object.keys(tokenDefaults);
const sources = filesUnder('packages/elements/src')
  .filter((file) => /(?<!\.test)\.ts$/.test(file))
  .map((file) => readFileSync(file, 'utf8'))
  .join('\n');

describe('theme tokens', () => {
  it('are all used, and no other is', () => {
    expect(names.filter((name) => !new RegExp(`token\\.${name}\\b`).test(sources))).to.deep.equal(
      [],
    );
    expect(names.map(customPropertyOf)).to.include.members([
      ...new Set(sources.match(/--lt-[a-z-]+/g)),
    ]);
  });

  it('are all documented', () => {
    const page = readFileSync('docs/theming.md', 'utf8');
    expect(names.filter((name) => !page.includes(`\`${name}\``))).to.deep.equal([]);
  });
});
