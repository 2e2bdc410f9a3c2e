import { createHash } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import * as v from 'valibot';
import { despiteLocks, errorCode, removeFile, replaceFile, syncFolder } from './files.js';

const version = 1;

const stateSchema = v.object({
  text: v.nullable(v.string()),
  mode: v.optional(v.number()),
  missingFolders: v.optional(v.number()),
});
const recordSchema = v.object({
  version: v.literal(version),
  scratchName: v.pipe(v.string(), v.regex(/^[\w.-]+\.tmp$/)),
  steps: v.array(v.object({ path: v.string(), before: stateSchema, after: stateSchema })),
});

export type FileState = v.InferOutput<typeof stateSchema>;
export type WriteRecord = Omit<v.InferOutput<typeof recordSchema>, 'version'>;

/** The record of the write in progress. While it exists, that write counts as not done. */
export class Journal {
  readonly #file: string;

  constructor(
    readonly folder: string,
    root: string,
  ) {
    const id = createHash('sha256').update(root).digest('hex').slice(0, 16);
    this.#file = path.join(folder, `write-${id}.json`);
  }

  async begin(record: WriteRecord): Promise<void> {
    const scratchName = `${path.basename(this.#file)}.tmp`;
    await removeFile(path.join(this.folder, scratchName));
    const json = JSON.stringify({ version, ...record });
    await replaceFile(this.#file, json, { mode: 0o600, scratchName });
    await syncFolder(this.folder);
  }

  async finish(): Promise<void> {
    await removeFile(this.#file);
    await syncFolder(this.folder);
  }

  /** Keeps the record, with the earlier texts in it, under a name that is never read again. */
  async setAside(): Promise<string> {
    const kept = this.#file.replace(/\.json$/, `-kept-${Date.now()}.json`);
    await despiteLocks(() => fs.rename(this.#file, kept));
    return kept;
  }

  async unfinished(): Promise<WriteRecord | undefined> {
    try {
      return v.parse(recordSchema, JSON.parse(await fs.readFile(this.#file, 'utf8')));
    } catch (cause) {
      if (errorCode(cause) === 'ENOENT') return undefined;
      throw new Error(
        `${this.#file} records an unfinished write, but it is damaged or from a newer liveturn. ` +
          'Upgrade, or check the files that it names and remove it.',
        { cause },
      );
    }
  }
}
