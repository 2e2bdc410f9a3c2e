import type { FileChange } from './model.js';
import { normalizePath } from './paths.js';
import { Refusal } from './refusal.js';
import { assertText } from './text-file.js';

export const workspaceLimits = { fileBytes: 8 * 1024 * 1024, listedFiles: 20_000 } as const;

/** What it takes, besides its text, to put a path back as it was. */
export interface FileTraits {
  /** The permission bits of the file. */
  readonly mode?: number;
  /** For a path with no file: how many of the folders that lead to it are missing too. */
  readonly missingFolders?: number;
}

/** A change, and the traits that the path has afterwards. An edit keeps its mode by default. */
export interface FileWrite extends FileChange, FileTraits {}

/** The text files that an agent works on. Paths are relative, with `/` between folders. */
export interface Workspace {
  /** The sorted paths of the files below a folder, without `.git` and `node_modules`. */
  list(folder?: string): Promise<string[]>;
  /**
   * The exact text of a file, or `null` if there is none. It throws, naming the file, if that is
   * binary, not UTF-8, too large or outside the root.
   */
  read(path: string): Promise<string | null>;
  /**
   * Makes all of the changes or none. It throws, naming the file, if one no longer holds its
   * `before`. A workspace without this method is read-only.
   */
  write?(changes: readonly FileWrite[]): Promise<void>;
  traits?(path: string): Promise<FileTraits>;
}

/** The checks that every workspace makes before it writes. Returns the changes with plain paths. */
export async function checkWrites(
  changes: readonly FileWrite[],
  read: Workspace['read'],
): Promise<FileWrite[]> {
  const checked = changes.map((change) => ({ ...change, path: normalizePath(change.path) }));
  const paths = new Set<string>();
  for (const { path, before, after } of checked) {
    if (path === '') throw new Refusal('no-file-named', 'A change names no file.');
    if (paths.has(path)) throw new Refusal('malformed', `${path} is changed twice in one write.`);
    paths.add(path);
    if (after !== null) assertWritable(path, after);
    if ((await read(path)) !== before) {
      throw new Refusal('changed', `${path} has changed in the meantime, so nothing was written.`);
    }
  }
  for (const path of paths) assertNoFileAbove(path, (parent) => paths.has(parent));
  return checked;
}

function assertWritable(path: string, content: string): void {
  assertText(path, content);
  if (new TextEncoder().encode(content).length > workspaceLimits.fileBytes) {
    const limit = workspaceLimits.fileBytes / 1024 / 1024;
    throw new Refusal('too-large', `${path} would be larger than ${limit} MB.`);
  }
}

function assertNoFileAbove(path: string, isFile: (path: string) => boolean): void {
  for (let end = path.indexOf('/'); end >= 0; end = path.indexOf('/', end + 1)) {
    const parent = path.slice(0, end);
    if (isFile(parent)) {
      throw new Refusal('already-exists', `${parent} is a file, so it cannot hold ${path}.`);
    }
  }
}

/** A workspace that lives in memory, starting from a map of paths to texts. */
export function memoryWorkspace(
  initial: Readonly<Record<string, string>> = {},
): Workspace & Required<Pick<Workspace, 'write'>> {
  const files = new Map(Object.entries(initial).map(([path, text]) => [normalizePath(path), text]));
  let lastWrite: Promise<unknown> = Promise.resolve();

  async function read(name: string): Promise<string | null> {
    const path = normalizePath(name);
    const text = files.get(path);
    if (text !== undefined) assertText(path, text);
    else if (path === '' || [...files.keys()].some((file) => file.startsWith(`${path}/`))) {
      throw new Refusal('unreadable', `${name} is a folder, not a file.`);
    }
    return text ?? null;
  }

  async function list(name = ''): Promise<string[]> {
    const folder = normalizePath(name);
    if (files.has(folder)) return [folder];
    const prefix = folder && `${folder}/`;
    const below = [...files.keys()].filter((path) => path.startsWith(prefix));
    if (folder && below.length === 0)
      throw new Refusal('unreadable', `There is no folder ${name}.`);
    return below
      .filter((path) => !/(^|\/)node_modules\//.test(path.slice(prefix.length)))
      .sort()
      .slice(0, workspaceLimits.listedFiles);
  }

  async function writeNow(changes: readonly FileWrite[]): Promise<void> {
    const checked = await checkWrites(changes, read);
    for (const { path } of checked) assertNoFileAbove(path, (parent) => files.has(parent));
    for (const { path, after } of checked) {
      if (after === null) files.delete(path);
      else files.set(path, after);
    }
  }

  function write(changes: readonly FileWrite[]): Promise<void> {
    const done = lastWrite.then(() => writeNow(changes));
    lastWrite = done.catch(() => undefined);
    return done;
  }

  return { list, read, write };
}
