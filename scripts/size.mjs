// npm run size prints what each entry costs a page before its lazy chunks, and fails over a budget.
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import { ensureBuilt } from './lib/build.mjs';
import { bundling } from './lib/bundle.mjs';
import { root } from './lib/project.mjs';

/** @type {[entry: string, source: string, budget?: number][]} */
const entries = [
  ['`liveturn/define`', `import 'liveturn/define'`, 80_000],
  ['`liveturn/define/stream-message`', `import 'liveturn/define/stream-message'`, 45_000],
  ['`liveturn/react`, without React', `export * from 'liveturn/react'`],
  ['`createSession`', `export { createSession } from 'liveturn'`],
  ['`decode`, one format', `export { decode } from 'liveturn/sources/anthropic'`],
  ['`httpRunner`', `export { httpRunner } from 'liveturn/sources'`],
  ['`planPatch`', `export { planPatch } from 'liveturn/patch'`],
];

/** @param {string} contents @returns {number} The gzipped bytes of all that loads at once. */
function eagerBytes(contents) {
  const { metafile, outputFiles } = buildSync({
    ...bundling,
    stdin: { contents, resolveDir: root },
    external: ['react', 'react-dom'],
    outdir: 'size',
    write: false,
  });
  const eager = new Set(['size/stdin.js']);
  for (const file of eager) {
    for (const { kind, external, path: imported } of metafile.outputs[file]?.imports ?? []) {
      if (kind === 'import-statement' && !external) eager.add(imported);
    }
  }
  const paths = [...eager].map((file) => path.join(root, file));
  return outputFiles
    .filter((file) => paths.includes(file.path))
    .reduce((sum, file) => sum + gzipSync(file.contents, { level: 9 }).length, 0);
}

ensureBuilt();
console.log('| Entry | KB, min+gzip | Budget |\n| --- | --- | --- |');
for (const [entry, source, budget] of entries) {
  const bytes = eagerBytes(source);
  console.log(`| ${entry} | ${(bytes / 1000).toFixed(1)} | ${budget ? budget / 1000 : ''} |`);
  if (budget && bytes > budget) {
    console.error(`${entry} is ${bytes - budget} bytes over its budget.`);
    process.exitCode = 1;
  }
}
