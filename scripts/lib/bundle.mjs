import { copyFileSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'rolldown';
import { root } from './project.mjs';

/** `liveturn/define` loads these when a page has one, which exporting their classes would undo. */
const lateClasses = ['ContextMeter', 'FormCard', 'McpApp', 'SessionSettings'];
const elements = await import(
  pathToFileURL(path.join(root, 'dist/packages/elements/src/index.js')).href
);
const exported = Object.keys(elements).filter((name) => !lateClasses.includes(name));

/** What a page needs only to make sessions of its own has an entry apart from the tags. */
const entries = {
  liveturn: `import 'liveturn/define'; export { ${exported.join()} } from 'liveturn/elements';`,
  dock: `import 'liveturn/define/agent-dock';`,
  history: `export * from 'liveturn/history';`,
  session: `export * from 'liveturn'; export * from 'liveturn/sources';`,
};

/** @param {string[]} inputs @returns {string} The licence of each package that was bundled. */
function licencesOf(inputs) {
  const folders = inputs.flatMap(
    (input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? [],
  );
  return [...new Set(folders)]
    .sort()
    .map((folder) => {
      const file = readdirSync(path.join(root, folder)).find((name) => /^licen[cs]e/i.test(name));
      const read = (/** @type {string} */ name) =>
        readFileSync(path.join(root, folder, name), 'utf8');
      const { name, license } = JSON.parse(read('package.json'));
      return `# ${name}\n\n${file ? read(file).trim() : license}\n`;
    })
    .join('\n');
}

/** Writes dist/bundle, which a page loads with no build step. @returns {Promise<void>} */
export async function writeBundle() {
  const outdir = path.join(root, 'dist/bundle');
  rmSync(outdir, { recursive: true, force: true });
  mkdirSync(outdir);
  copyFileSync(
    path.join(root, 'packages/elements/src/theme/preload.css'),
    path.join(outdir, 'preload.css'),
  );
  const entryPoints = Object.entries(entries).map(([name, source]) => {
    const file = path.join(outdir, `${name}.js`);
    writeFileSync(file, source);
    return file;
  });
  // esbuild would cut the entry into a chunk for each set of late modules that shares a piece of it.
  const { output } = await build({
    cwd: root,
    input: entryPoints,
    preserveEntrySignatures: 'strict',
    // The entry registers at once some tags that other entries load late.
    checks: { ineffectiveDynamicImport: false },
    transform: { target: 'es2022' },
    output: {
      dir: outdir,
      minify: true,
      comments: false,
      chunkFileNames: 'chunks/[name]-[hash].js',
      postBanner: '/*! liveturn, MIT. Notices for what it includes: LICENSES.txt */',
    },
  });
  const inputs = output
    .flatMap((file) => (file.type === 'chunk' ? file.moduleIds : []))
    .map((file) => path.relative(root, file).replaceAll(path.sep, '/'));
  writeFileSync(path.join(outdir, 'LICENSES.txt'), licencesOf(inputs));
}
