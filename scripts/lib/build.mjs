import { chmodSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { compactStyles } from './compact-styles.mjs';
import { withDirectImports, withRelativeImports } from './direct-imports.mjs';
import { filesUnder, quietly, readJson, root, runTool, unlessCurrent } from './project.mjs';

const library = ['packages', 'hosts/agent', 'hosts/daemon', 'hosts/workbench'];
const pages = { 'hosts/workbench': 'dist/page', 'hosts/in-process': 'dist/in-process' };

/** @param {string[]} folders @returns {string[]} */
const sourcesIn = (folders) =>
  folders.flatMap(filesUnder).filter((file) => !/\.test\.ts$|\/(testing|fixtures)\//.test(file));

/** Strips the types, file by file. Checking them is left to `npm run typecheck`. @returns {void} */
function transpileLibrary() {
  // Loaded late, since this file is imported before anything is installed.
  /** @type {typeof import('esbuild')} */
  const esbuild = createRequire(import.meta.url)('esbuild');
  const { outputFiles } = esbuild.buildSync({
    write: false,
    absWorkingDir: root,
    entryPoints: sourcesIn(library).filter((file) => /(?<!\.d)\.ts$/.test(file)),
    outbase: '.',
    outdir: 'dist',
    target: 'es2022',
    charset: 'utf8',
    tsconfig: 'tsconfig.json',
  });
  for (const { path: file, text } of outputFiles) {
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, compactStyles(withDirectImports(text, file)));
  }
  const styles = 'hosts/workbench/src/workbench.css';
  esbuild.buildSync({
    absWorkingDir: root,
    entryPoints: [styles],
    outfile: `dist/${styles}`,
    bundle: true,
  });
  chmodSync(path.join(root, readJson('package.json').bin.liveturn), 0o755);
}

/** Builds the library and both hosts' pages into dist/, unless they are up to date. @returns {void} */
export function ensureBuilt() {
  const settings = ['package.json', 'package-lock.json', 'tsconfig.json'];
  const steps = ['build', 'compact-styles', 'direct-imports'].map(
    (name) => `scripts/lib/${name}.mjs`,
  );
  unlessCurrent('dist/.built', [...sourcesIn(['packages', 'hosts']), ...settings, ...steps], () => {
    console.error('Building…');
    rmSync(path.join(root, 'dist'), { recursive: true, force: true });
    transpileLibrary();
    for (const [host, folder] of Object.entries(pages)) {
      const options = ['--outDir', path.join(root, folder), '--emptyOutDir', '--logLevel', 'error'];
      runTool('vite', ['build', host, ...options], quietly);
    }
  });
}

/** Adds what only the published package needs. @returns {Promise<void>} */
export async function ensureReleaseBuilt() {
  ensureBuilt();
  const { writeBundle } = await import('./bundle.mjs');
  const { writeFrameworkTypes } = await import('./framework-types.mjs');
  const inputs = ['dist/.built', 'custom-elements.json', 'tsconfig.build.json'];
  const generators = ['scripts/lib/bundle.mjs', 'scripts/lib/framework-types.mjs'];
  await unlessCurrent('dist/.released', [...inputs, ...generators], () => {
    console.error('Building the typings and the bundle…');
    runTool('typescript:tsc', ['-p', 'tsconfig.build.json'], quietly);
    for (const typings of filesUnder('dist').filter((file) => file.endsWith('.d.ts'))) {
      const file = path.join(root, typings);
      writeFileSync(file, withRelativeImports(readFileSync(file, 'utf8'), file));
    }
    writeFrameworkTypes();
    return writeBundle();
  });
}
