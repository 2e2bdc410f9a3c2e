// Writes Storybook's docs pages: one for each page of the manual, and one for each element.
// Two kinds of comment in the markdown show only on the site:
//   <!-- story: FILE EXPORT -->   that story of stories/FILE.stories.ts, live
//   <!-- site: MARKDOWN -->       text whose links lead to files of the site
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { marked } from 'marked';
import { toId } from 'storybook/internal/csf';
import { anchorOf, exampleFiles, linksIn, manualPages, targetOf, tokensOf } from './manual.mjs';
import { filesUnder, root } from './project.mjs';

/** @typedef {import('marked').Token} Token */

const folder = path.join(root, '.storybook/generated/pages');
const reference = 'docs/elements.md';
const tags = filesUnder('stories').flatMap(
  (file) =>
    /title: 'Elements\/([\w-]+)'/.exec(readFileSync(path.join(root, file), 'utf8'))?.[1] ?? [],
);

/** @type {Record<string, string>} */
const fixedTitles = {
  'docs/README.md': 'Start/Introduction',
  'docs/getting-started.md': 'Start/Getting started',
  'README.md': 'Start/Figures and limits',
  'examples/README.md': 'Examples/Overview',
};

/** A page's place in the sidebar. @param {string} page @returns {string} */
function titleOf(page) {
  const heading = tokensOf(page).find(({ type }) => type === 'heading');
  const name = heading?.raw.replace(/[#`]/g, '').trim();
  const group = { examples: 'Examples', recipes: 'Recipes' }[
    /examples|recipes/.exec(page)?.[0] ?? ''
  ];
  return fixedTitles[page] ?? `${group ?? 'Reference'}/${name}`;
}

const titles = new Map(manualPages().map((page) => [page, titleOf(page)]));

/** @param {string} page @param {string} href @returns {string} */
function addressOf(page, href) {
  const target = targetOf(page, href);
  if (!target) return href;
  const { file, anchor } = target;
  if (file.startsWith('docs/images/')) return file.slice('docs/'.length);
  if (file === reference && tags.includes(anchor))
    return `./?path=/docs/${toId(`Elements/${anchor}`, 'docs')}`;
  const title = titles.get(file) ?? titles.get(path.posix.join(file, 'README.md'));
  if (!title) throw new Error(`${page} links to ${href}, which is no page of the manual.`);
  return `./?path=/docs/${toId(title, 'docs')}${anchor && `#${anchor}`}`;
}

/** @param {string} name @param {object} props @returns {string} */
const block = (name, props) => `<${name} {...${JSON.stringify(props)}} />`;

/** @param {string} name @returns {string} */
const importStories = (name) =>
  `import * as ${name.replaceAll('-', '_')} from '../../../stories/${name}.stories.ts';`;

/** @param {string} page @param {Token[]} tokens @returns {string[]} */
function blocksOf(page, tokens) {
  marked.walkTokens(tokens, (token) => {
    if (token.type === 'link' || token.type === 'image') token.href = addressOf(page, token.href);
  });
  return tokens.flatMap((token) => {
    if (token.type === 'space') return [];
    if (token.type === 'code') {
      const [language, title] = token.lang.split(/ title="|"/);
      return block('Code', { code: token.text, language, title });
    }
    if (token.type === 'html') {
      const [, kind, text = ''] = /^<!-- (story|site): ([^]*) -->/.exec(token.raw) ?? [];
      const [file = '', story] = text.split(' ');
      if (kind === 'site') return block('Prose', { html: marked.parse(text) });
      if (kind !== 'story') return [];
      return [importStories(file), `<Example of={${file.replaceAll('-', '_')}.${story}} />`];
    }
    const html = marked
      .parser([token])
      .replace(/^<h\d/, (tag) => `${tag} id="${anchorOf(token.raw.replace(/^#+/, '').trim())}"`);
    return block('Prose', { html, scrolls: token.type === 'table' });
  });
}

/** An example's source, beneath its README. @param {string} page @returns {string[]} */
function sourceBeside(page) {
  const example = path.posix.dirname(page);
  if (!example.startsWith('examples/')) return [];
  return exampleFiles(example)
    .filter((file) => /\.(html|[jt]sx?|py|vue|svelte)$/.test(file))
    .map((file) =>
      block('Code', {
        code: readFileSync(path.join(root, file), 'utf8'),
        language: path.extname(file).slice(1),
        title: path.posix.relative(example, file),
      }),
    );
}

/** @param {string} name @param {string[]} blocks @returns {void} */
function write(name, blocks) {
  const imports = [
    "import { Meta } from '@storybook/addon-docs/blocks';",
    "import { Code, Example, OtherStories, PrimaryStory, Prose } from '../../docs-blocks.js';",
  ];
  const isImport = (/** @type {string} */ text) => text.startsWith('import ');
  const all = [
    ...new Set([...imports, ...blocks.filter(isImport)]),
    ...blocks.filter((text) => !isImport(text)),
  ];
  writeFileSync(path.join(folder, `${name}.mdx`), all.join('\n\n'));
}

/** Moves an element's section out of the reference's tokens. @param {Token[]} tokens @param {string} tag @returns {Token[]} */
function takeSection(tokens, tag) {
  const start = tokens.findIndex(({ raw }) => raw.trim() === `## ${tag}`);
  if (start < 0) return [];
  const length = tokens.slice(start + 1).findIndex(({ raw }) => raw.startsWith('## '));
  return tokens.splice(start, length < 0 ? Infinity : length + 1).slice(1);
}

/** @returns {void} */
export function writeSitePages() {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });

  const elementTokens = tokensOf(reference);
  for (const tag of tags) {
    const section = takeSection(elementTokens, tag);
    const description = section.filter(({ type }) => type !== 'table');
    const tables = section.filter(({ type }) => type === 'table');
    write(tag, [
      importStories(tag),
      `<Meta of={${tag.replaceAll('-', '_')}} />`,
      ...blocksOf(reference, [...marked.lexer(`# ${tag}`), ...description]),
      '<PrimaryStory />',
      ...blocksOf(reference, [...marked.lexer('## Reference'), ...tables]),
      '<OtherStories />',
    ]);
  }

  // The sidebar has the order of the files' names, and so that of the index.
  const listed = linksIn('docs/README.md').map(({ file }) => file);
  [...new Set(['docs/README.md', ...listed, ...titles.keys()])].forEach((page, index) => {
    write(String(index).padStart(3, '0'), [
      `<Meta title=${JSON.stringify(titles.get(page))} />`,
      ...blocksOf(page, page === reference ? elementTokens : tokensOf(page)),
      ...sourceBeside(page),
    ]);
  });
}
