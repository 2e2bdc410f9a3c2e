// npm run api writes public-api.txt: all that users may rely on, and so all that must keep working.
// With --check it writes nothing, and fails if that file is out of date.
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { ensureReleaseBuilt } from './lib/build.mjs';
import { describeExports } from './lib/describe-exports.mjs';
import { readJson, root } from './lib/project.mjs';
import { publicElements } from './lib/public-elements.mjs';
import { subpaths } from './lib/subpaths.mjs';

const snapshot = path.join(root, 'public-api.txt');

/** @param {import('./lib/public-elements.mjs').Element} element @returns {string[]} */
function describeElement({ tagName, members, attributes, events, slots, ...css }) {
  const groups = {
    attribute: attributes,
    property: members?.filter(({ kind }) => kind === 'field'),
    method: members?.filter(({ kind }) => kind === 'method'),
    event: events,
    slot: slots,
    part: css.cssParts,
    state: css.cssStates,
    token: css.cssProperties,
  };
  const lines = Object.entries(groups).flatMap(([kind, items = []]) =>
    items
      .map(({ name, type }) => `${kind} ${name || '(default)'}${type ? `: ${type.text}` : ''}`)
      .sort(),
  );
  return [`## <${tagName}>`, ...lines, ''];
}

/** @returns {Promise<string[]>} */
async function describeTokens() {
  const module = pathToFileURL(path.join(root, 'dist/packages/elements/src/theme/tokens.js'));
  const { tokenDefaults, customPropertyOf } = await import(module.href);
  return ['## Theme tokens', ...Object.keys(tokenDefaults).map(customPropertyOf).sort(), ''];
}

/** @param {string[]} command @returns {string[]} */
function describeFlags(...command) {
  const args = [readJson('package.json').bin.liveturn, ...command, '--help'];
  const { stdout } = spawnSync(process.execPath, args, { cwd: root, encoding: 'utf8' });
  const flags = [...stdout.matchAll(/^ +((?:-\w, )?--[\w-]+(?: "?[A-Z]+\b"?)?)/gm)];
  return [['## liveturn', ...command].join(' '), ...flags.map(([, flag = '']) => flag).sort(), ''];
}

await ensureReleaseBuilt();
const current = [
  '# The public API of liveturn. Written by `npm run api`.\n',
  ...describeExports(subpaths()),
  ...publicElements().flatMap(describeElement),
  ...(await describeTokens()),
  ...describeFlags(),
  ...describeFlags('inspect'),
].join('\n');

if (!process.argv.includes('--check')) {
  writeFileSync(snapshot, current);
} else if (readFileSync(snapshot, 'utf8') !== current) {
  spawnSync('diff', ['-u', snapshot, '-'], { input: current, stdio: ['pipe', 2, 2] });
  console.error('The public API has changed. If that is meant, run: npm run api');
  process.exitCode = 1;
}
