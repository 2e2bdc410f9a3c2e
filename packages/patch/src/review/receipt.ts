import type { Patch } from '#core';
import {
  createPatch,
  planPatch,
  type FileChange,
  type FileWrite,
  type Workspace,
} from '../index.js';

export type Receipt = NonNullable<Patch['receipt']>;
type FileReceipt = Receipt['files'][number];

const version = 1;

/**
 * Records what undo needs, just before the files are written. It travels in the session's events,
 * so it holds fingerprints and reverse diffs where whole files would be too much.
 */
export async function makeReceipt(
  writes: readonly FileWrite[],
  workspace: Workspace,
): Promise<Receipt> {
  const files: FileReceipt[] = [];
  for (const write of writes) {
    const { path, before, after, mode } = write;
    // A plain edit leaves the mode alone, so its undo must too.
    const isPlainEdit = before !== null && after !== null && mode === undefined;
    const traits = isPlainEdit ? {} : await workspace.traits?.(path);
    const prints = { before: fingerprint(before), after: fingerprint(after) };
    files.push({ path, ...prints, ...(await wayBack(write)), ...traits });
  }
  return { version, files };
}

/** The writes that restore the earlier bytes. It throws, naming them, if files have changed. */
export async function undoWrites(receipt: Receipt, workspace: Workspace): Promise<FileWrite[]> {
  if (receipt.version !== version) throw new Error('A newer liveturn applied this patch.');
  const writes: FileWrite[] = [];
  const changed: string[] = [];
  for (const file of receipt.files) {
    const { path, mode, missingFolders } = file;
    const current = await workspace.read(path);
    const earlier = fingerprint(current) === file.after ? await restore(file, current) : undefined;
    if (earlier === undefined || fingerprint(earlier) !== file.before) changed.push(path);
    else writes.push({ path, before: current, after: earlier, mode, missingFolders });
  }
  if (changed.length === 0) return writes;
  const subject = `${changed.join(', ')} ${changed.length === 1 ? 'has' : 'have'}`;
  throw new Error(`${subject} changed since the patch was applied, so nothing was undone.`);
}

/**
 * Which side of the receipt the workspace is on. A write is all or nothing, so one file that has
 * not been edited since is enough to tell.
 */
export async function sideOf(
  receipt: Receipt,
  workspace: Workspace,
): Promise<'before' | 'after' | undefined> {
  for (const { path, before, after } of receipt.files) {
    const current = await workspace.read(path).then(fingerprint, () => undefined);
    if (before === after) continue;
    if (current === before) return 'before';
    if (current === after) return 'after';
  }
  return undefined;
}

async function wayBack(change: FileChange): Promise<Pick<FileReceipt, 'reverse' | 'text'>> {
  const { path, before, after } = change;
  if (before === null) return {};
  if (after === null) return { text: before };
  const reverse = await createPatch({ path, before: after, after: before });
  // A diff cannot say everything, such as the loss of a BOM, so it is tried before it is trusted.
  const isExact = (await restore({ reverse }, after)) === before;
  return isExact && reverse.length < before.length ? { reverse } : { text: before };
}

async function restore(
  { reverse, text }: Pick<FileReceipt, 'reverse' | 'text'>,
  current: string | null,
): Promise<string | null | undefined> {
  if (reverse === undefined) return text ?? null;
  const plan = await planPatch(reverse, async () => current, { strict: true });
  return plan.ok ? plan.changes[0]?.after : undefined;
}

/**
 * The length and 64 bits of hash. It has to notice an edit, not to withstand a forger, and
 * `crypto.subtle` is missing from pages that are served over plain HTTP.
 */
function fingerprint(text: string | null): string | null {
  if (text === null) return null;
  let first = 0x811c9dc5;
  let second = 0x9e3779b9;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    first = Math.imul(first ^ unit, 0x85ebca6b);
    first ^= first >>> 13;
    second = Math.imul(second ^ unit, 0xc2b2ae35);
    second ^= second >>> 16;
  }
  return [text.length, first >>> 0, second >>> 0].map((part) => part.toString(36)).join('-');
}
