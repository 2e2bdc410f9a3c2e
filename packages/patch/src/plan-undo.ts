import { readOrRefuse } from './draft.js';
import type { FileChange, ReadFile } from './model.js';
import { Refusal, toRefused, type Refused } from './refusal.js';

/** The changes that take back applied ones, provided that no file has changed since. */
export async function planUndo(
  applied: readonly FileChange[],
  read: ReadFile,
): Promise<{ readonly ok: true; readonly changes: FileChange[] } | Refused> {
  try {
    const changed: string[] = [];
    for (const { path, after } of applied) {
      if ((await readOrRefuse(path, read)) !== after) changed.push(path);
    }
    if (changed.length > 0) {
      const subject = `${changed.join(', ')} ${changed.length === 1 ? 'has' : 'have'}`;
      throw new Refusal('changed', `${subject} changed since the patch was applied.`);
    }
    const changes = applied.map(({ path, before, after }) => ({
      path,
      before: after,
      after: before,
    }));
    return { ok: true, changes };
  } catch (error) {
    return toRefused(error);
  }
}
