// Writes custom-elements.json and docs/elements.md from the elements' class comments.
// With --check it writes nothing, and fails if either is out of date.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { format, resolveConfig } from 'prettier';
import { elementsPage } from './lib/elements-page.mjs';
import { filesUnder, root } from './lib/project.mjs';

// Imported by a computed name, because the package's typings leave out what is used here.
const analyzer = '@custom-elements-manifest/analyzer';
const { create, ts } = await import(analyzer);
const { litPlugin } = await import(`${analyzer}/src/features/framework-plugins/lit/lit.js`);

/** @typedef {import('./lib/elements-page.mjs').Element} Element */

/** @param {string} file @returns {string} */
const read = (file) => readFileSync(path.join(root, file), 'utf8');

/** Keeps only what an application may use. @param {Element} element @returns {Element} */
function publicFaceOf(element) {
  const members = element.members?.filter(
    (member) => member.description && !member.privacy?.match(/private|protected/),
  );
  const names = new Set(members?.map(({ name }) => name));
  return {
    ...element,
    members,
    attributes: element.attributes?.filter(({ fieldName }) => names.has(fieldName ?? '')),
    events: element.events?.filter(({ description }) => description),
  };
}

const sources = filesUnder('packages/elements/src')
  .filter((file) => file.endsWith('.ts') && read(file).includes('@element '))
  .sort()
  .map((file) => ts.createSourceFile(file, read(file), ts.ScriptTarget.ES2022, true));

/** @type {{ modules: { path: string, declarations: Element[] }[] }} */
const analysis = create({ modules: sources, plugins: litPlugin() });
const modules = analysis.modules.map((module) => {
  const published = `dist/${module.path.replace(/\.ts$/, '.js')}`;
  const declarations = module.declarations.filter(({ tagName }) => tagName).map(publicFaceOf);
  const exports = declarations.map(({ name }) => ({ kind: 'js', name, declaration: { name } }));
  return { kind: 'javascript-module', path: published, declarations, exports };
});

const page = elementsPage(modules.flatMap(({ declarations }) => declarations));
const style = await resolveConfig(path.join(root, 'docs/elements.md'));
const outputs = {
  'custom-elements.json': `${JSON.stringify({ schemaVersion: '1.0.0', modules }, null, 2)}\n`,
  'docs/elements.md': await format(page, { ...style, parser: 'markdown' }),
};

for (const [file, content] of Object.entries(outputs)) {
  if (!process.argv.includes('--check')) {
    writeFileSync(path.join(root, file), content);
  } else if (!existsSync(path.join(root, file)) || read(file) !== content) {
    console.error(`${file} is out of date. Run: node scripts/manifest.mjs`);
    process.exitCode = 1;
  }
}
