// The markdown pages of the manual, and the links between them.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { marked } from 'marked';
import { filesUnder, root } from './project.mjs';

/** What starting an example leaves in its folder. */
const isOutput = /\/(dist|compiled|\.next|__pycache__)\/|package-lock\.json$|next-env|\.db$/;

/** @param {string} folder Such as `examples/vue`. @returns {string[]} */
export const exampleFiles = (folder) => filesUnder(folder).filter((file) => !isOutput.test(file));

/** @returns {string[]} Paths from the root. */
export const manualPages = () =>
  ['README.md', ...filesUnder('docs'), ...exampleFiles('examples')].filter((file) =>
    file.endsWith('.md'),
  );

/** @param {string} page @param {string} [folder] Where the package is. */
export const tokensOf = (page, folder = root) =>
  marked.lexer(readFileSync(path.join(folder, page), 'utf8'));

/** A heading's anchor, as GitHub makes it. @param {string} heading @returns {string} */
export const anchorOf = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');

/**
 * Where a link leads, as a path from the root, unless it leaves the project.
 * @param {string} page @param {string} href @returns {{ file: string, anchor: string } | undefined}
 */
export function targetOf(page, href) {
  if (/^[a-z]+:/.test(href)) return undefined;
  const [file, anchor = ''] = href.split('#');
  return { file: file ? path.posix.join(path.posix.dirname(page), file) : page, anchor };
}

/** @param {string} page @param {string} [folder] @returns {{ file: string, anchor: string }[]} */
export function linksIn(page, folder) {
  /** @type {string[]} */
  const hrefs = [];
  marked.walkTokens(tokensOf(page, folder), (token) => {
    if (token.type === 'link' || token.type === 'image') hrefs.push(token.href);
  });
  return hrefs.flatMap((href) => targetOf(page, href) ?? []);
}
