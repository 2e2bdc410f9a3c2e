import {
  CommandError,
  createId,
  describeError,
  limits,
  type Engine,
  type Patch,
  type PatchCommand,
} from '#core';
import {
  isLeftOut,
  parsePatch,
  planPatch,
  withChoice,
  type FilePatch,
  type FileWrite,
  type PatchPart,
  type Plan,
  type Workspace,
} from '../index.js';
import { makeReceipt, sideOf, undoWrites } from './receipt.js';

export const isApplied = ({ status }: Patch): boolean =>
  status === 'applied' || status === 'partly-applied';

type Mark<Type> = Extract<PatchCommand, { type: Type }>;

const mostComments = 200;

const withoutOutcome = { reason: undefined, excluded: undefined, moved: undefined };
const atRest = { writing: undefined, receipt: undefined };

/**
 * A session's patches and the steps between their states. The engine's events are the only record.
 * Steps that write must be taken one at a time.
 */
export class Ledger {
  constructor(
    private readonly engine: Engine,
    private readonly workspace: Workspace,
  ) {}

  get patches(): readonly Patch[] {
    return this.engine.conversation.patches;
  }

  get(id: string): Patch {
    const patch = this.patches.find((other) => other.id === id);
    if (!patch) throw new CommandError('not-found', 'There is no such patch.');
    return patch;
  }

  add(source: Pick<Patch, 'text' | 'messageId' | 'callId' | 'agent'>): Patch {
    const number = (this.patches.at(-1)?.number ?? 0) + 1;
    return this.#publish({ ...source, id: createId(), number, status: 'pending' });
  }

  choose(choice: Mark<'patch.choose'>): void {
    const { id, number, text, leftOut = [] } = this.#unapplied(choice.patchId);
    const files = parsePatch(text);
    if (!exists(choice.part, files)) {
      throw new CommandError('not-found', `Patch #${number} has no such file or hunk.`);
    }
    this.#mark(id, { leftOut: withChoice(leftOut, choice, files) });
  }

  comment({ patchId, file, hunk, line, text }: Mark<'patch.comment'>): void {
    const patch = this.#unapplied(patchId);
    if (!parsePatch(patch.text)[file]?.hunks[hunk]?.lines[line]) {
      throw new CommandError('not-found', `Patch #${patch.number} has no such line.`);
    }
    if (text.length > limits.commentLength) {
      const limit = limits.commentLength.toLocaleString('en');
      throw new CommandError('limit', `A comment can have at most ${limit} characters.`);
    }
    const comments = (patch.comments ?? [])
      .filter((other) => other.file !== file || other.hunk !== hunk || other.line !== line)
      .concat(text.trim() ? { file, hunk, line, text: text.trim() } : [])
      .sort((a, b) => a.file - b.file || a.hunk - b.hunk || a.line - b.line);
    if (comments.length > mostComments) {
      throw new CommandError('limit', `A patch can have at most ${mostComments} comments.`);
    }
    this.#mark(patchId, { comments });
  }

  markCommentsSent(id: string): void {
    const { comments = [] } = this.get(id);
    if (comments.every(({ sent }) => sent)) return;
    this.#mark(id, { comments: comments.map((comment) => ({ ...comment, sent: true })) });
  }

  reject(id: string, reason?: string): void {
    const patch = this.#unapplied(id);
    if (patch.status === 'pending' || patch.status === 'failed') {
      this.#update(id, { status: 'rejected', reason });
    }
  }

  /** Applying an applied patch does nothing, so two tabs that both press Apply write once. */
  async apply(id: string, exclude: readonly PatchPart[] = []): Promise<void> {
    const patch = this.get(id);
    if (isApplied(patch)) return;
    const excluded = exclusionsOf(patch, exclude);
    try {
      const read = (path: string): Promise<string | null> => this.workspace.read(path);
      const plan = await planPatch(patch.text, read, { leaveOut: excluded });
      if (!plan.ok) throw new Error(plan.message);
      const writes = await this.#withModes(plan);
      const receipt = await makeReceipt(writes, this.workspace);
      await this.#write(id, writes, { writing: 'apply', receipt, excluded, moved: plan.moved });
    } catch (error) {
      this.#fail(id, error, { ...withoutOutcome, ...atRest, status: 'failed' });
    }
    this.#markApplied(id);
  }

  async undo(id: string): Promise<void> {
    const patch = this.get(id);
    if (patch.status === 'undone') return;
    if (!isApplied(patch) || !patch.receipt) {
      throw new CommandError('refused', `Patch #${patch.number} has not been applied.`);
    }
    try {
      await this.#write(id, await undoWrites(patch.receipt, this.workspace), { writing: 'undo' });
    } catch (error) {
      this.#fail(id, error, { writing: undefined });
    }
    this.#markUndone(id);
  }

  /** Asks the files how each write ended whose outcome a crash kept from being recorded. */
  async recover(): Promise<void> {
    for (const { id, writing, receipt } of this.patches) {
      if (!writing || !receipt) continue;
      const side = await sideOf(receipt, this.workspace);
      const reason = side
        ? `The host stopped during the ${writing}, and nothing was changed.`
        : `The host stopped during the ${writing}, and whether that finished is unknown.`;
      if (writing === 'undo') {
        if (side === 'before') this.#markUndone(id);
        else this.#update(id, { writing: undefined, reason });
      } else if (side === 'after') {
        this.#markApplied(id);
      } else {
        this.#update(id, { ...withoutOutcome, ...atRest, status: 'failed', reason });
      }
    }
  }

  #unapplied(id: string): Patch {
    const patch = this.get(id);
    if (!isApplied(patch)) return patch;
    throw new CommandError('refused', `Patch #${patch.number} is applied already. Undo it first.`);
  }

  /** An event of its own, so that a tick does not store and send the whole patch again. */
  #mark(patchId: string, marks: Pick<Patch, 'leftOut' | 'comments'>): void {
    this.engine.publish({ type: 'patch.marked', patchId, marks });
  }

  async #write(id: string, writes: readonly FileWrite[], intent: Partial<Patch>): Promise<void> {
    this.#update(id, intent);
    await this.engine.recorded();
    await this.workspace.write?.(writes);
  }

  /** A renamed file takes the mode of its source, and a patch may set the executable bits. */
  async #withModes({ changes, modes }: Plan): Promise<FileWrite[]> {
    const modeByPath = new Map<string, number | undefined>();
    for (const { path, from = path, executable } of modes) {
      const { mode = 0o644 } = (await this.workspace.traits?.(from)) ?? {};
      const forReaders = (mode & 0o444) >> 2;
      const chosen = executable ? mode | forReaders : mode & ~0o111;
      modeByPath.set(path, executable === undefined ? mode : chosen);
    }
    return changes.map((change) => ({ ...change, mode: modeByPath.get(change.path) }));
  }

  #markApplied(id: string): void {
    const status = this.get(id).excluded?.length ? 'partly-applied' : 'applied';
    this.#update(id, { status, writing: undefined, reason: undefined });
  }

  #markUndone(id: string): void {
    this.#update(id, { ...withoutOutcome, ...atRest, status: 'undone' });
  }

  #fail(id: string, error: unknown, changes: Partial<Patch>): never {
    const reason = describeError(error).message;
    this.#update(id, { ...changes, reason });
    throw new CommandError('refused', reason);
  }

  #update(id: string, changes: Partial<Patch>): void {
    this.#publish({ ...this.get(id), ...changes });
  }

  #publish(fields: Patch): Patch {
    // Events are plain JSON, which has no undefined.
    const entries = Object.entries(fields).filter(([, value]) => value !== undefined);
    const patch = Object.fromEntries(entries) as Patch;
    this.engine.publish({ type: 'patch.updated', patch });
    return patch;
  }
}

const exists = ({ file, hunk }: PatchPart, files: readonly FilePatch[]): boolean =>
  Boolean(hunk === undefined ? files[file] : files[file]?.hunks[hunk]);

/** What was unticked, and what the command names. Only what the patch really has can be left out. */
function exclusionsOf(
  { number, text, leftOut = [] }: Patch,
  exclude: readonly PatchPart[],
): PatchPart[] {
  if (leftOut.length + exclude.length === 0) return [];
  const files = parsePatch(text);
  const excluded = exclude
    .filter((part) => exists(part, files))
    .reduce((out, part) => withChoice(out, { part, included: false }, files), leftOut);
  if (files.some((_, file) => !isLeftOut(excluded, { file }))) return excluded;
  throw new CommandError(
    'refused',
    `All of patch #${number} is left out, so there is nothing to apply.`,
  );
}
