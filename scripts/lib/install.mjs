import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { quietly, root, succeeds } from './project.mjs';

/** @typedef {Record<string, { version?: string, optional?: boolean }>} LockedPackages */

/** @param {string} lockFile @returns {LockedPackages} */
function packagesIn(lockFile) {
  return existsSync(lockFile) ? JSON.parse(readFileSync(lockFile, 'utf8')).packages : {};
}

/**
 * Installs the locked dependencies of a folder, unless they are there already.
 * @param {string} [folder] @returns {void}
 */
export function ensureInstalled(folder = '.') {
  const cwd = path.join(root, folder);
  const installed = packagesIn(path.join(cwd, 'node_modules/.package-lock.json'));
  const isComplete = Object.entries(packagesIn(path.join(cwd, 'package-lock.json'))).every(
    ([name, wanted]) => !name || wanted.optional || installed[name]?.version === wanted.version,
  );
  if (isComplete) return;
  console.error('Installing dependencies…');
  const args = ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'];
  if (!succeeds('npm', args, { ...quietly, cwd, shell: process.platform === 'win32' })) {
    process.exit(1);
  }
}
