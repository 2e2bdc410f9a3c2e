import { buildSync } from 'esbuild';
import { mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { root } from './project.mjs';

/** How an application would bundle the package. @satisfies {import('esbuild').BuildOptions} */
export const bundling = /** @type {const} */ ({
  absWorkingDir: root,
  bundle: true,
  minify: true,
  splitting: true,
  metafile: true,
  format: 'esm',
  target: 'es2022',
  charset: 'utf8',
  legalComments: 'none',
});

/** Engine and transports have an entry of their own, so that the tag alone does not wait for them. */
const entries = {
  liveturn: `import 'liveturn/define'; export * from 'liveturn/elements';`,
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

/** Writes dist/bundle, which a page loads with no build step. @returns {void} */
export function writeBundle() {
  const outdir = path.join(root, 'dist/bundle');
  rmSync(outdir, { recursive: true, force: true });
  mkdirSync(outdir);
  const entryPoints = Object.entries(entries).map(([name, source]) => {
    const file = path.join(outdir, `${name}.js`);
    writeFileSync(file, source);
    return file;
  });
  const { metafile } = buildSync({
    ...bundling,
    entryPoints,
    outdir,
    allowOverwrite: true,
    chunkNames: 'chunks/[name]-[hash]',
    banner: { js: '/*! liveturn, MIT. Notices for what it includes: LICENSES.txt */' },
  });
  writeFileSync(path.join(outdir, 'LICENSES.txt'), licencesOf(Object.keys(metafile.inputs)));
}
