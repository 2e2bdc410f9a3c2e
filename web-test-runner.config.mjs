import { esbuildPlugin } from '@web/dev-server-esbuild';
import { launcherFor } from './scripts/lib/launchers.mjs';

/** highlight.js ships its core as CommonJS only, which bundlers convert and this server does not. */
const highlightCoreAsModule = {
  name: 'highlight-core-as-module',
  transform: ({ path, body }) =>
    path.endsWith('/highlight.js/lib/core.js')
      ? `const module = {};\n${body}\nexport default module.exports;`
      : undefined,
};

export default {
  hostname: '127.0.0.1',
  nodeResolve: { exportConditions: ['browser', 'production'] },
  // One page at a time, because only the page in front has focus and animation frames.
  concurrency: 1,
  testsFinishTimeout: 600_000,
  browserStartTimeout: 120_000,
  testsStartTimeout: 120_000,
  testFramework: { config: { timeout: 30_000 } },
  browsers: [await launcherFor(process.env.TEST_BROWSER)],
  plugins: [
    highlightCoreAsModule,
    esbuildPlugin({ ts: true, json: true, target: 'es2022', tsconfig: 'tsconfig.json' }),
  ],
};
