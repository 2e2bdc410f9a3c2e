import { rmSync } from 'node:fs';
import path from 'node:path';
import { filesUnder, quietly, root, runTool, unlessCurrent } from './project.mjs';

const pages = { 'hosts/workbench': 'dist/page', 'hosts/in-process': 'dist/in-process' };

/** Builds the library and both hosts' pages into dist/, unless they are up to date. @returns {void} */
export function ensureBuilt() {
  const sources = ['packages', 'hosts']
    .flatMap(filesUnder)
    .filter((file) => !/\.test\.ts$|\/testing\//.test(file));
  const settings = ['package-lock.json', 'tsconfig.json', 'tsconfig.build.json'];
  unlessCurrent('dist/.built', [...sources, ...settings], () => {
    console.error('Building…');
    rmSync(path.join(root, 'dist'), { recursive: true, force: true });
    runTool('typescript:tsc', ['-p', 'tsconfig.build.json'], quietly);
    for (const [host, folder] of Object.entries(pages)) {
      const options = ['--outDir', path.join(root, folder), '--emptyOutDir', '--logLevel', 'error'];
      runTool('vite', ['build', host, ...options], quietly);
    }
  });
}
