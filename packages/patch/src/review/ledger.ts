import { CommandError, createId, describeError, type Engine, type Patch } from '#core';
import {
  parsePatch,
  planPatch,
  type FileWrite,
  type PatchPart,
  type Plan,
  type Workspace,
} from '../index.js';
import { makeReceipt, sideOf, undoWrites } from './receipt.js';

export const isApplied = ({ status }: Patch): boolean =>
  status === 'applied' || status === 'partly-applied';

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

  add(source: Pick<Patch, 'text' | 'messageId' | 'callId'>): Patch {
    const number = (this.patches.at(-1)?.number ?? 0) + 1;
    return this.#publish({ ...source, id: createId(), number, status: 'pending' });
  }

  reject(id: string, reason?: string): void {
    const patch = this.get(id);
    if (isApplied(patch)) {
      throw new CommandError(
        'refused',
        `Patch #${patch.number} is applied already. Undo it instead.`,
      );
    }
    if (patch.status === 'pending' || patch.status === 'failed') {
      this.#update(id, { status: 'rejected', reason });
    }
  }

  /** Applying an applied patch does nothing, so two tabs that both press Apply write once. */
  async apply(id: string, exclude: readonly PatchPart[] = []): Promise<void> {
    const patch = this.get(id);
    if (isApplied(patch)) return;
    try {
      const excluded = existingParts(patch.text, exclude);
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

/** Keeps "partly applied" true: only what the patch really has can be left out. */
function existingParts(text: string, parts: readonly PatchPart[]): PatchPart[] {
  const files = parts.length > 0 ? parsePatch(text) : [];
  return parts.filter(({ file, hunk }) =>
    hunk === undefined ? files[file] : files[file]?.hunks[hunk],
  );
}
