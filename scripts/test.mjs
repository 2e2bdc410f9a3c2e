// npm test [-- FILTER…] runs the test files whose path contains any filter, or all of them.
// With TEST_BROWSER=firefox or webkit, only those that run in a browser do, and in that one.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdtempSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { PassThrough } from 'node:stream';
import { pathToFileURL } from 'node:url';
import { ensureBrowser } from './lib/browser.mjs';
import { ensureBuilt, ensureReleaseBuilt } from './lib/build.mjs';
import { ensureInstalled } from './lib/install.mjs';
import { filesUnder, root } from './lib/project.mjs';

const filters = process.argv.slice(2);
const files = ['packages', 'hosts', 'test']
  .flatMap(filesUnder)
  .filter((file) => file.endsWith('.test.ts'))
  // These need ../shared, a built Storybook or the registry, so they run only when asked for by name.
  .filter((file) => !file.startsWith('test/ci/') || filters.some((f) => f.startsWith('test/ci')))
  // The slow ones run when a filter matches them, and in the other browsers, which only CI uses.
  .filter((file) => !file.includes('.slow.') || filters.length > 0 || process.env.TEST_BROWSER)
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

/** Quick tests, for which loading the source costs far more than running them. */
const quick =
  /^(packages\/(core|hub|markdown|patch|protocols|transports)|hosts\/(agent|daemon)|test\/(providers|sdks))\//;

/** Each folder of quick tests becomes one file, and so one process. @returns {string[]} */
function batched() {
  const scratch = mkdtempSync(path.join(os.tmpdir(), 'liveturn-tests-'));
  process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
  const batches = nodeFiles.map((file) => {
    const folder = quick.exec(file)?.[1];
    if (!folder) return file;
    const batch = path.join(scratch, `${folder.replace('/', '-')}.test.mjs`);
    appendFileSync(batch, `import '${pathToFileURL(path.join(root, file))}';\n`);
    return batch;
  });
  return [...new Set(batches)];
}

// The browser's tests spend much of their time waiting for frames, so Node's run meanwhile.
// Their report is held back until the browser's is whole.
const node =
  nodeFiles.length > 0 &&
  spawn(process.execPath, [...nodeArgs, ...batched()], {
    cwd: root,
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
const report = node ? node.stdout.pipe(new PassThrough({ highWaterMark: 2 ** 26 })) : undefined;
const nodeEnded = node ? once(node, 'close') : [0];
const wtr = path.join(root, 'node_modules/@web/test-runner/dist/bin.js');
const [browserStatus] =
  browserFiles.length > 0
    ? await once(
        spawn(process.execPath, [wtr, ...browserFiles], { cwd: root, env, stdio: 'inherit' }),
        'close',
      )
    : [0];
report?.pipe(process.stdout);
const [nodeStatus] = await nodeEnded;
process.exitCode = browserStatus === 0 && nodeStatus === 0 ? 0 : 1;
