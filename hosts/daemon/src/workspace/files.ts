import { randomUUID } from 'node:crypto';
import type { Stats } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { textOfFile } from '#core';
import { Refusal, workspaceLimits } from '#patch';

/** An edit writes the file back, so only UTF-8 is taken, and its byte order mark is kept. */
const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

export const errorCode = (error: unknown): string | undefined =>
  (error as NodeJS.ErrnoException | undefined)?.code;

/** The system's words for a failure, without the absolute path that Node adds. */
export function systemMessage(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return /^E[A-Z]+: ([^,]+)/.exec(message)?.[1] ?? message;
}

/** What is at a path, without following a link there. */
export async function statOrNothing(file: string): Promise<Stats | undefined> {
  try {
    return await fs.lstat(file);
  } catch (error) {
    if (/^(ENOENT|ENOTDIR|ENAMETOOLONG)$/.test(errorCode(error) ?? '')) return undefined;
    throw error;
  }
}

/** Reads the text at a real path. Errors call the file `name`. */
export async function readText(file: string, name: string): Promise<string | null> {
  const stats = await statOrNothing(file);
  if (!stats) return null;
  if (!stats.isFile()) {
    const kind = stats.isDirectory() ? 'a folder, not a file' : 'not a regular file';
    throw new Refusal('unreadable', `${name} is ${kind}.`);
  }
  if (stats.size > workspaceLimits.fileBytes) {
    const limit = workspaceLimits.fileBytes / 1024 / 1024;
    throw new Refusal('too-large', `${name} is larger than ${limit} MB.`);
  }
  const bytes = await fs.readFile(file);
  const isBinary = bytes.includes(0) && textOfFile(bytes) === undefined;
  if (isBinary) throw new Refusal('unsupported', `${name} is a binary file.`);
  try {
    return utf8.decode(bytes);
  } catch {
    throw new Refusal('unsupported', `${name} is not valid UTF-8 text.`);
  }
}

const retryDelaysMs = [10, 20, 50, 100, 200, 400, 800, 1600];

/** On Windows, a virus scanner or an indexer locks a file for a moment, so a change is tried again. */
export async function despiteLocks(
  change: () => Promise<void>,
  platform = process.platform,
): Promise<void> {
  for (const delay of platform === 'win32' ? retryDelaysMs : []) {
    try {
      return await change();
    } catch (error) {
      if (!/^(EPERM|EACCES|EBUSY)$/.test(errorCode(error) ?? '')) throw error;
      await sleep(delay);
    }
  }
  return change();
}

export const removeFile = (file: string): Promise<void> =>
  despiteLocks(() => fs.rm(file, { force: true }));

export const newScratchName = (): string => `.liveturn-${randomUUID()}.tmp`;

/** Replaces a file in one step, by way of a scratch file in the same folder. */
export async function replaceFile(
  file: string,
  text: string,
  { mode, scratchName }: { mode: number | undefined; scratchName: string },
): Promise<void> {
  const scratch = path.join(path.dirname(file), scratchName);
  const previous = await statOrNothing(file);
  const handle = await fs.open(scratch, 'wx', mode);
  try {
    await handle.writeFile(text);
    // Only a privileged process may keep another user's ownership.
    if (previous) await handle.chown(previous.uid, previous.gid).catch(() => undefined);
    if (mode !== undefined) await handle.chmod(mode);
    await handle.sync();
  } finally {
    await handle.close();
  }
  await despiteLocks(() => fs.rename(scratch, file));
}

/** Makes a rename or a removal outlast a power cut, where the system can sync a folder. */
export async function syncFolder(folder: string): Promise<void> {
  const handle = await fs.open(folder, 'r').catch(() => undefined);
  await handle?.sync().catch(() => undefined);
  await handle?.close();
}

export async function countMissingFolders(file: string): Promise<number> {
  const folder = path.dirname(file);
  return (await statOrNothing(folder)) ? 0 : 1 + (await countMissingFolders(folder));
}

/** Removes up to `count` of the folders above a file, as long as they are empty. */
export async function removeEmptyFolders(file: string, count: number): Promise<void> {
  let folder = path.dirname(file);
  for (let left = count; left > 0; left--, folder = path.dirname(folder)) {
    try {
      await fs.rmdir(folder);
    } catch (error) {
      if (!/^(ENOENT|ENAMETOOLONG)$/.test(errorCode(error) ?? '')) return;
    }
  }
}
