import { rmSync } from 'node:fs';
import path from 'node:path';
import { filesUnder, quietly, root, runTool, unlessCurrent } from './project.mjs';

/** Builds the library and the daemon's page into dist/, unless they are up to date. @returns {void} */
export function ensureBuilt() {
  const sources = ['packages', 'hosts']
    .flatMap(filesUnder)
    .filter((file) => !/\.test\.ts$|\/testing\//.test(file));
  const settings = ['package-lock.json', 'tsconfig.json', 'tsconfig.build.json'];
  unlessCurrent('dist/.built', [...sources, ...settings], () => {
    console.error('Building…');
    rmSync(path.join(root, 'dist'), { recursive: true, force: true });
    runTool('typescript:tsc', ['-p', 'tsconfig.build.json'], quietly);
    const page = ['build', 'hosts/workbench', '--outDir', '../../dist/page', '--emptyOutDir'];
    runTool('vite', [...page, '--logLevel', 'error'], quietly);
  });
}
