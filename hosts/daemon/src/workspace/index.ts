import fs from 'node:fs/promises';
import { checkWrites, Refusal, type Workspace } from '#patch';
import { rollBack, traitsOf, writeAtomically } from './atomic-write.js';
import { systemMessage, readText } from './files.js';
import { Journal } from './journal.js';
import { listFiles } from './list-files.js';
import { resolveInside } from './resolve.js';

export interface DiskWorkspaceOptions {
  root: string;
  /** Where a write in progress is recorded. It must outlast the process. */
  journalFolder: string;
  /** Hears of an interrupted write that could not be taken back in full. */
  warn?: (message: string) => void;
}

/** Opens a folder as a workspace, after taking back any write that a kill cut in half. */
export async function openDiskWorkspace(options: DiskWorkspaceOptions): Promise<Workspace> {
  const { journalFolder, warn = console.error } = options;
  const root = await realFolder(options.root);
  await fs.mkdir(journalFolder, { recursive: true, mode: 0o700 });
  const journal = new Journal(await fs.realpath(journalFolder), root);

  async function recover(): Promise<void> {
    const warning = await rollBack(root, journal);
    if (warning) warn(`An interrupted write in ${root} was taken back. ${warning}`);
  }

  const read = (name: string): Promise<string | null> =>
    naming(name, async () => readText(await resolveInside(root, name), name));

  let lastWrite: Promise<unknown> = Promise.resolve();
  await recover();

  return {
    list: (folder = '') => naming(folder || '.', () => listFiles(root, folder)),
    // Waiting for writes keeps a reader from building on one that is then rolled back.
    read: (name) => lastWrite.then(() => read(name)),
    traits: (name) => naming(name, async () => traitsOf(await resolveInside(root, name))),
    write(changes) {
      const done = lastWrite.then(async () => {
        await recover();
        await writeAtomically(root, journal, await checkWrites(changes, read));
      });
      lastWrite = done.catch(() => undefined);
      return done;
    },
  };
}

async function realFolder(folder: string): Promise<string> {
  const stats = await fs.stat(folder).catch(() => undefined);
  if (!stats?.isDirectory()) throw new Error(`The workspace ${folder} is not a folder.`);
  return fs.realpath(folder);
}

/** Gives a system error the name that the user knows the file by. */
async function naming<T>(name: string, action: () => Promise<T>): Promise<T> {
  try {
    return await action();
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal('unreadable', `${name} could not be read: ${systemMessage(error)}.`);
  }
}
