// The manual's links, in the repository and in the package. site.test.ts has those of the site.
import { expect } from 'chai';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';
import { anchorOf, linksIn, manualPages, tokensOf } from '../../../scripts/lib/manual.mjs';
import { root } from '../../../scripts/lib/project.mjs';
import { pack, run } from '../../support/consumer.js';

function brokenLinks(folder: string) {
  const hasHeading = (file: string, anchor: string) =>
    tokensOf(file, folder).some(
      ({ type, text }) => type === 'heading' && anchorOf(text) === anchor,
    );
  const leadsSomewhere = ({ file, anchor }) =>
    existsSync(path.join(folder, file)) && (!anchor || hasHeading(file, anchor));
  return manualPages().flatMap((page) =>
    linksIn(page, folder)
      .filter((link) => !leadsSomewhere(link))
      .map(({ file, anchor }) => `${page}: ${file}#${anchor}`),
  );
}

describe("the manual's links", () => {
  it('lead to a file and a heading in the repository', () => {
    expect(brokenLinks(root)).to.deep.equal([]);
  });

  it('do so in the package too, which holds no output of an example', async () => {
    const tarball = await pack();
    const files = await run(path.dirname(tarball), 'tar', 'xzvf', tarball);
    expect(brokenLinks(path.join(path.dirname(tarball), 'package'))).to.deep.equal([]);
    expect(files).not.to.match(/examples\/.*(node_modules|dist\/|\.next|\.db)/);
  });

  it('reach every page from the index', () => {
    const listed = ['docs/README.md', ...linksIn('docs/README.md').map(({ file }) => file)];
    expect(listed).to.include.members(manualPages().filter((page) => page.startsWith('docs/')));
  });
});
