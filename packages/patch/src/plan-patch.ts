import { Draft } from './draft.js';
import { hunkBody, isOld } from './hunk-body.js';
import type { FileChange, ReadFile } from './model.js';
import type { NumberedHunk, PlacedHunk } from './place-hunks.js';
import { Refusal, toRefused, type Refused } from './refusal.js';
import { chooseSections, type PatchPart, type Section } from './sections.js';
import { assertText, withoutBom } from './text-file.js';

export interface PlanOptions {
  /** Lets a hunk apply only at its header's line. */
  readonly strict?: boolean;
  readonly leaveOut?: readonly PatchPart[];
}

/** A hunk that landed away from its header. `hunk` and the lines count from 1. */
export interface MovedHunk {
  readonly path: string;
  readonly hunk: number;
  readonly statedLine: number;
  readonly line: number;
}

/** Where a written file gets its mode, when it does not simply keep its own. */
export interface ModeHint {
  readonly path: string;
  readonly from?: string;
  readonly executable?: boolean;
}

export interface Plan {
  readonly ok: true;
  readonly changes: FileChange[];
  readonly moved: MovedHunk[];
  readonly modes: ModeHint[];
}

/** Works out what a patch does to the files that `read` gives, or why it cannot. Writes nothing. */
export async function planPatch(
  patch: string,
  read: ReadFile,
  options: PlanOptions = {},
): Promise<Plan | Refused> {
  try {
    const planner = new Planner(read, options.strict ?? false);
    for (const section of chooseSections(patch, options.leaveOut ?? [])) await planner.add(section);
    return planner.finish();
  } catch (error) {
    return toRefused(error);
  }
}

class Planner {
  readonly #drafts = new Map<string, Draft>();
  readonly #moved: MovedHunk[] = [];

  constructor(
    private readonly read: ReadFile,
    private readonly strict: boolean,
  ) {}

  async add(section: Section): Promise<void> {
    const { action, path, from, mode, hunks } = section;
    const source = await this.#draft(from ?? path);
    const draft = await this.#draft(path);

    if (action === 'create' || (draft.after === null && startsFromNothing(section))) {
      assertAbsent(draft);
      draft.edit([newFileHunk(section)], false);
    } else {
      if (source.after === null) {
        throw new Refusal('no-match', `No match for ${source.path}: there is no such file.`);
      }
      if (source !== draft) {
        assertAbsent(draft);
        // Git describes a copy against the source as it was before the patch.
        draft.replace(action === 'copy' ? (source.before ?? source.after) : source.after);
        draft.from = source.from ?? source.path;
        if (action === 'rename') source.replace(null);
      }
      this.#noteMoves(path, draft.edit(hunks, this.strict));
      if (action === 'delete') remove(draft, hunks);
    }
    // Models write `new file mode 100644` by habit, so only the unusual mode counts there.
    if (mode && (action !== 'create' || mode.endsWith('755')))
      draft.executable = mode.endsWith('755');
  }

  finish(): Plan {
    const changed = [...this.#drafts.values()].filter(
      ({ before, after, executable }) =>
        before !== after || (after !== null && executable !== undefined),
    );
    if (changed.length === 0) throw new Refusal('no-changes', 'The patch changes nothing.');
    for (const { path, after } of changed) assertText(path, after ?? '');
    return {
      ok: true,
      changes: changed.map(({ path, before, after }) => ({ path, before, after })),
      moved: this.#moved,
      modes: changed
        .filter(({ from, executable }) => from !== undefined || executable !== undefined)
        .map(({ path, from, executable }) => ({ path, from, executable })),
    };
  }

  async #draft(path: string): Promise<Draft> {
    const draft = this.#drafts.get(path) ?? (await Draft.open(path, this.read));
    this.#drafts.set(path, draft);
    return draft;
  }

  #noteMoves(path: string, placed: readonly PlacedHunk[]): void {
    for (const { number, at, statedAt } of placed) {
      if (statedAt === undefined || statedAt === at) continue;
      this.#moved.push({ path, hunk: number, statedLine: statedAt + 1, line: at + 1 });
    }
  }
}

/** `diff -N` and many models mark a new file only by `@@ -0,0`. */
function startsFromNothing({ action, hunks }: Section): boolean {
  const range = hunks[0]?.range;
  return action === 'edit' && range?.oldStart === 0 && range.oldCount === 0;
}

function assertAbsent({ path, after }: Draft): void {
  if (after !== null) throw new Refusal('already-exists', `${path} already exists.`);
}

/** All the lines of a new file as one hunk. An empty line there has only lost its `+`. */
function newFileHunk({ path, hunks }: Section): NumberedHunk {
  const lines = hunks.flatMap(hunkBody);
  const stray = lines.find((line) => isOld(line) && (line.text !== '' || line.kind === 'removed'));
  if (stray) {
    const line = JSON.stringify(stray.text.slice(0, 80));
    throw new Refusal('malformed', `${path} is a new file, but its line ${line} has no +.`);
  }
  const added = lines.map((line) => ({ ...line, kind: 'added' as const }));
  return { number: 1, header: '', range: undefined, lines: added };
}

/** A deletion that lists lines has to list them all, or the reviewer has not seen what goes. */
function remove(draft: Draft, hunks: readonly NumberedHunk[]): void {
  if (hunks.length > 0 && /[^\r\n]/.test(withoutBom(draft.after ?? ''))) {
    const why = 'it has lines that the deletion does not list';
    throw new Refusal('no-match', `No match for ${draft.path}: ${why}.`);
  }
  draft.replace(null);
}
