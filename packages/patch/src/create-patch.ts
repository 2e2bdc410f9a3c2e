import type { FileChange } from './model.js';

/** Writes a change as a git diff. It is empty when nothing changes. */
export async function createPatch({ path, before, after }: FileChange): Promise<string> {
  if (before === after) return '';
  const { diffHunks } = await import('./diff-hunks.js');
  const [oldName, newName] = [quote(`a/${path}`), quote(`b/${path}`)];
  const lines = [`diff --git ${oldName} ${newName}`];
  if (before === null) lines.push('new file mode 100644');
  if (after === null) lines.push('deleted file mode 100644');
  const hunks = diffHunks(before ?? '', after ?? '');
  if (hunks) {
    lines.push(`--- ${before === null ? '/dev/null' : oldName}`);
    lines.push(`+++ ${after === null ? '/dev/null' : newName}`);
  }
  return `${lines.join('\n')}\n${hunks}`;
}

function quote(name: string): string {
  const escaped = name.replace(/["\\]|[^ -\uffff]/g, (character) =>
    character < ' '
      ? `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`
      : `\\${character}`,
  );
  return escaped === name && !/\s/.test(name) ? name : `"${escaped}"`;
}
