// These scripts are plain JavaScript because they run before anything is installed.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));

/** @typedef {import('node:child_process').SpawnSyncOptions} Options */

/** Set-up output goes to standard error, so that standard output holds only the result. */
export const quietly = /** @type {Options} */ ({ stdio: ['ignore', 2, 2] });

/** @param {string} command @param {string[]} args @param {Options} [options] @returns {boolean} */
export function succeeds(command, args, options) {
  return spawnSync(command, args, { cwd: root, stdio: 'inherit', ...options }).status === 0;
}

/** @param {string} name @param {string[]} args @param {Options} [options] @returns {boolean} */
export function toolSucceeds(name, args, options) {
  const [packageName = name, command = packageName] = name.split(':');
  const folder = path.join(root, 'node_modules', packageName);
  const { bin } = JSON.parse(readFileSync(path.join(folder, 'package.json'), 'utf8'));
  const script = path.join(folder, typeof bin === 'string' ? bin : bin[command]);
  return succeeds(process.execPath, [script, ...args], options);
}

/**
 * Runs a tool from node_modules, named `package` or `package:command`, and exits if it fails.
 * @param {string} name @param {string[]} args @param {Options} [options] @returns {void}
 */
export function runTool(name, args, options) {
  if (!toolSucceeds(name, args, options)) process.exit(1);
}

/** @param {string} file A path from the root. */
export const readJson = (file) => JSON.parse(readFileSync(path.join(root, file), 'utf8'));

/** @param {string} folder @returns {string[]} Paths from the root, with forward slashes. */
export function filesUnder(folder) {
  if (!existsSync(path.join(root, folder))) return [];
  return readdirSync(path.join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    if (entry.name === 'node_modules') return [];
    const child = `${folder}/${entry.name}`;
    return entry.isDirectory() ? filesUnder(child) : [child];
  });
}

/**
 * Does `work` unless the stamp shows that it was done for these very inputs.
 * @param {string} stamp @param {string[]} inputs @param {() => void | Promise<void>} work
 * @returns {void | Promise<void>}
 */
export function unlessCurrent(stamp, inputs, work) {
  const hash = createHash('sha256');
  for (const file of inputs) hash.update(file).update(readFileSync(path.join(root, file)));
  const digest = hash.digest('hex');
  const stampFile = path.join(root, stamp);
  if (existsSync(stampFile) && readFileSync(stampFile, 'utf8') === digest) return;
  const leaveStamp = () => writeFileSync(stampFile, digest);
  const pending = work();
  return pending ? pending.then(leaveStamp) : leaveStamp();
}
