import fs from 'node:fs/promises';
import path from 'node:path';
import { normalizePath, Refusal } from '#patch';
import { errorCode, statOrNothing } from './files.js';

export function isInside(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return relative.split(path.sep)[0] !== '..' && !path.isAbsolute(relative);
}

/**
 * The real path that a name in the workspace leads to, whether or not a file is there.
 * Throws if a link on the way leaves the root or enters `.git`. `root` is a real path.
 */
export async function resolveInside(root: string, name: string): Promise<string> {
  let real = root;
  for (const segment of normalizePath(name).split('/')) {
    real = path.join(real, segment);
    if (!(await statOrNothing(real))) continue;
    real = await fs.realpath(real).catch((error: unknown) => {
      if (errorCode(error) !== 'ENOENT' && errorCode(error) !== 'ELOOP') throw error;
      throw new Refusal('unreadable', `${name} goes through a broken link.`);
    });
    if (!isInside(root, real)) {
      throw new Refusal('outside-root', `${name} goes through a link to outside the root.`);
    }
    if (/(^|[/\\])\.git([/\\]|$)/i.test(path.relative(root, real))) {
      throw new Refusal('protected', `${name} leads into .git, which is off limits.`);
    }
  }
  return real;
}
