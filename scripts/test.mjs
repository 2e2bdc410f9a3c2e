// npm test [-- FILTER…] runs the test files whose path contains any filter, or all of them.
// With TEST_BROWSER=firefox or webkit, only those that run in a browser do, and in that one.
import { ensureBrowser } from './lib/browser.mjs';
import { ensureBuilt, ensureReleaseBuilt } from './lib/build.mjs';
import { ensureInstalled } from './lib/install.mjs';
import { filesUnder, succeeds, toolSucceeds } from './lib/project.mjs';

const filters = process.argv.slice(2);
const files = ['packages', 'hosts', 'test']
  .flatMap(filesUnder)
  .filter((file) => file.endsWith('.test.ts'))
  // These need ../shared, a built Storybook or the registry, so they run only when asked for by name.
  .filter((file) => !file.startsWith('test/ci/') || filters.some((f) => f.startsWith('test/ci')))
  .filter((file) => filters.length === 0 || filters.some((filter) => file.includes(filter)));
if (files.length === 0) {
  console.error(`No test file matches ${filters.join(' or ')}.`);
  process.exit(1);
}

/** @param {string} file @returns {boolean} */
const runsInBrowser = (file) =>
  file.endsWith('.browser.test.ts') ||
  (file.startsWith('packages/elements/') && !file.endsWith('.node.test.ts'));
const browserFiles = files.filter(runsInBrowser);
const nodeFiles = process.env.TEST_BROWSER ? [] : files.filter((file) => !runsInBrowser(file));

ensureInstalled();
// Built here, once, because two test files that built at the same time would spoil each other's work.
if (nodeFiles.some((file) => /\/(e2e|ci)\//.test(file))) ensureBuilt();
if (nodeFiles.some((file) => /^test\/ci\/(package|released)\//.test(file)))
  await ensureReleaseBuilt();
const env = {
  ...process.env,
  CHROME_PATH: await ensureBrowser(),
  TSX_TSCONFIG_PATH: 'tsconfig.tests.json',
};

const nodeArgs = [
  '--import',
  './test/support/register-tsx.mjs',
  '--test',
  '--test-reporter=spec',
  '--test-concurrency=2',
];
const results = [
  browserFiles.length === 0 || toolSucceeds('@web/test-runner:wtr', browserFiles, { env }),
  nodeFiles.length === 0 || succeeds(process.execPath, [...nodeArgs, ...nodeFiles], { env }),
];
process.exit(results.every(Boolean) ? 0 : 1);
