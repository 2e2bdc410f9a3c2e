import fs from 'node:fs/promises';
import path from 'node:path';
import { normalizePath, Refusal, workspaceLimits } from '#patch';
import { statOrNothing } from './files.js';
import { resolveInside } from './resolve.js';

const skipped = /^(\.git|node_modules|\.liveturn-[\w-]+\.tmp)$/i;

/** Lists level by level, so that a listing which reaches the limit lacks only the deepest files. */
export async function listFiles(root: string, name: string): Promise<string[]> {
  const start = normalizePath(name);
  const stats = await statOrNothing(await resolveInside(root, start));
  if (!stats) throw new Refusal('unreadable', `There is no folder ${name}.`);
  if (!stats.isDirectory()) return [start];

  const files: string[] = [];
  const folders = [start];
  for (const [visited, folder] of folders.entries()) {
    if (Math.max(files.length, visited) >= workspaceLimits.listedFiles) break;
    const entries = await fs
      .readdir(path.join(root, folder), { withFileTypes: true })
      .catch((error: unknown) => (folder === start ? Promise.reject(error) : []));
    for (const entry of entries) {
      if (skipped.test(entry.name)) continue;
      const child = folder ? `${folder}/${entry.name}` : entry.name;
      if (entry.isDirectory()) folders.push(child);
      else if (entry.isFile() || (await linksToFile(root, child))) files.push(child);
    }
  }
  return files.slice(0, workspaceLimits.listedFiles).sort();
}

async function linksToFile(root: string, name: string): Promise<boolean> {
  const stats = await resolveInside(root, name).then(statOrNothing, () => undefined);
  return stats?.isFile() ?? false;
}
