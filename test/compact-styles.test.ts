import { expect } from 'chai';
import { describe, it } from 'node:test';
import { compactStyles } from '../scripts/lib/compact-styles.mjs';

describe('compacting styles for the package', () => {
  it('drops comments and layout, and keeps the spaces that mean something', () => {
    const code = "css`\n  /* It's why. */\n  a :hover,\n  b {\n    margin: ${x} ${y};\n  }\n`";
    expect(compactStyles(code)).to.equal('css` a :hover,b{margin:${x} ${y};}`');
  });

  it('leaves strings, expressions and other templates alone', () => {
    const code = "css`a{content:', /* a */ ';top:${f({ a: 1 })}}`; html`<p>a,  b</p>`";
    expect(compactStyles(code)).to.equal(code);
  });
});
