import fs from 'node:fs/promises';
import path from 'node:path';
import { normalizePath, Refusal } from '#patch';
import { errorCode, statOrNothing } from './files.js';

export function isInside(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return relative.split(path.sep)[0] !== '..' && !path.isAbsolute(relative);
}

/** Names that Windows does not take for the plain file that they seem to be. */
const windowsTraps: readonly (readonly [RegExp, string])[] = [
  [/^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[\d¹²³]) *(\.|$)/i, 'is the name of a device'],
  [/:/, 'names a hidden stream of another file'],
  [/[. ]$/, 'ends in a dot or a space, and so names another file'],
  [/[<>"|?*]/, 'holds a character that no name may hold'],
];

function assertPlainOnWindows(name: string, segment: string): void {
  const [, problem] = windowsTraps.find(([pattern]) => pattern.test(segment)) ?? [];
  if (problem) {
    throw new Refusal('unsupported', `${name} is refused: on Windows, "${segment}" ${problem}.`);
  }
}

/**
 * The real path that a name in the workspace leads to, whether or not a file is there.
 * Throws if a link on the way leaves the root or enters `.git`. `root` is a real path.
 */
export async function resolveInside(
  root: string,
  name: string,
  platform = process.platform,
): Promise<string> {
  let real = root;
  for (const segment of normalizePath(name).split('/')) {
    if (platform === 'win32') assertPlainOnWindows(name, segment);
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
