import { readFileSync } from 'node:fs';
import { describe, it } from 'node:test';
import { expect } from 'chai';

const { modules } = JSON.parse(readFileSync('custom-elements.json', 'utf8'));
const declared = modules.flatMap(({ declarations }) => declarations);

describe('the entries of the elements', () => {
  it('import without a DOM, and define alone registers all but the rarer tags, at once', async () => {
    const classes = await import('./index.js');
    const registered = () => declared.map(({ tagName }) => customElements.get(tagName));
    expect(registered().filter(Boolean)).to.eql([]);
    await import('./define.js');
    expect(registered()).to.include.members([classes.DiffPanel, classes.PatchReview]);
    const late = ['context-meter', 'form-card', 'mcp-app', 'session-settings'];
    const expected = declared.map(({ name, tagName }) =>
      late.includes(tagName) ? undefined : classes[name],
    );
    expect(registered()).to.eql(expected);
  });
});
