import fs from 'node:fs/promises';
import path from 'node:path';
import { Refusal, type FileTraits, type FileWrite } from '#patch';
import {
  countMissingFolders,
  systemMessage,
  newScratchName,
  readText,
  removeEmptyFolders,
  removeFile,
  replaceFile,
  statOrNothing,
  syncFolder,
} from './files.js';
import type { FileState, Journal, WriteRecord } from './journal.js';
import { isInside, resolveInside } from './resolve.js';

export async function traitsOf(file: string): Promise<FileTraits> {
  const stats = await statOrNothing(file);
  return stats
    ? { mode: stats.mode & 0o7777 }
    : { missingFolders: await countMissingFolders(file) };
}

/** Writes checked changes. The journal goes first, so that a failure or a kill can be rolled back. */
export async function writeAtomically(
  root: string,
  journal: Journal,
  changes: readonly FileWrite[],
): Promise<void> {
  const record = await prepare(root, journal, changes);
  await journal.begin(record);
  for (const step of record.steps) {
    try {
      const file = await resolveInside(root, step.path);
      // An editor may have saved the file while earlier ones were being written.
      if ((await readText(file, step.path)) !== step.before.text) {
        throw new Error('it has changed in the meantime');
      }
      await put(root, file, step.after, record.scratchName);
    } catch (cause) {
      const outcome = (await rollBack(root, journal)) ?? 'Nothing was changed.';
      const message = `${step.path} could not be written: ${systemMessage(cause)}. ${outcome}`;
      throw new Error(message, { cause });
    }
  }
  await journal.finish();
}

/** Takes back the write that the journal holds, if any. Returns a warning if some of it stays. */
export async function rollBack(root: string, journal: Journal): Promise<string | undefined> {
  const record = await journal.unfinished();
  if (!record) return undefined;
  const stuck: string[] = [];
  for (const { path: name, before, after } of record.steps.toReversed()) {
    try {
      const file = await resolveInside(root, name);
      const scratch = path.join(path.dirname(file), record.scratchName);
      if (await statOrNothing(scratch)) await removeFile(scratch);
      const text = await readText(file, name);
      if (text === after.text) await put(root, file, before, record.scratchName);
      else if (text === before.text) await removeNewFolders(root, file, before);
      else stuck.push(name);
    } catch {
      stuck.push(name);
    }
  }
  if (stuck.length > 0) {
    const kept = await journal.setAside();
    return `${stuck.join(', ')} changed meanwhile or could not be restored, and stays as it is. The earlier text is in ${kept}.`;
  }
  await journal.finish();
  return undefined;
}

async function prepare(
  root: string,
  journal: Journal,
  changes: readonly FileWrite[],
): Promise<WriteRecord> {
  const steps: WriteRecord['steps'] = [];
  const names = new Map<string, string>();
  for (const { path: name, before, after, mode, missingFolders } of changes) {
    const file = await resolveInside(root, name);
    if (isInside(root, journal.folder) && isInside(journal.folder, file)) {
      throw new Refusal('protected', `${name} is inside liveturn's own data.`);
    }
    if (names.has(file)) {
      throw new Refusal('unsupported', `${name} and ${names.get(file)} are the same file.`);
    }
    if (after === null && (await statOrNothing(path.join(root, name)))?.isSymbolicLink()) {
      throw new Refusal('unsupported', `${name} is a link, which a patch cannot delete or move.`);
    }
    names.set(file, name);
    const traits = await traitsOf(file);
    steps.push({
      path: name,
      before: { text: before, ...traits },
      after: { text: after, mode: mode ?? traits.mode, missingFolders },
    });
  }
  return { scratchName: newScratchName(), steps };
}

async function put(
  root: string,
  file: string,
  state: FileState,
  scratchName: string,
): Promise<void> {
  const folder = path.dirname(file);
  if (state.text === null) {
    await removeFile(file);
    await removeNewFolders(root, file, state);
  } else {
    await fs.mkdir(folder, { recursive: true });
    await replaceFile(file, state.text, { mode: state.mode, scratchName });
  }
  await syncFolder(folder);
}

function removeNewFolders(root: string, file: string, state: FileState): Promise<void> {
  const depth = path.relative(root, file).split(path.sep).length - 1;
  return removeEmptyFolders(file, Math.min(state.missingFolders ?? 0, depth));
}
