import { applyHunks } from './apply-hunks.js';
import type { FileChange, ReadFile } from './model.js';
import type { NumberedHunk, PlacedHunk } from './place-hunks.js';
import { Refusal } from './refusal.js';
import { assertText } from './text-file.js';

/** One file while a patch is being planned. A patch may come back to a file several times. */
export class Draft implements FileChange {
  after: string | null;
  /** The file that this one was renamed or copied from. */
  from: string | undefined;
  /** Whether the patch makes the file executable, if it says. */
  executable: boolean | undefined;

  /** The text that `#hunks` refer to. */
  #base: string | null;
  #hunks: readonly NumberedHunk[] = [];

  private constructor(
    readonly path: string,
    readonly before: string | null,
  ) {
    this.after = this.#base = before;
  }

  static async open(path: string, read: ReadFile): Promise<Draft> {
    const text = await readOrRefuse(path, read);
    if (text !== null) assertText(path, text);
    return new Draft(path, text);
  }

  replace(text: string | null): void {
    this.after = this.#base = text;
    this.#hunks = [];
  }

  /**
   * A second section for a file usually counts its lines in the original, as the first did.
   * If it does not fit there, it is taken to build on the first.
   */
  edit(hunks: readonly NumberedHunk[], strict: boolean): PlacedHunk[] {
    const all = [...this.#hunks, ...hunks];
    try {
      const { text, placed } = applyHunks(this.path, this.#base ?? '', all, strict);
      this.after = text;
      this.#hunks = all;
      return placed.slice(placed.length - hunks.length);
    } catch (error) {
      if (this.#hunks.length === 0) throw error;
      this.replace(this.after);
      return this.edit(hunks, strict);
    }
  }
}

export async function readOrRefuse(path: string, read: ReadFile): Promise<string | null> {
  try {
    return (await read(path)) ?? null;
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const cause = error instanceof Error ? error.message : String(error);
    throw new Refusal('unreadable', `${path} could not be read: ${cause}`);
  }
}
