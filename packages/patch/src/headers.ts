import { readName } from './file-names.js';
import type { FilePatch, HunkRange } from './model.js';

const rangePattern = /^@@+ *-(\d+)(?:, ?(\d+))? +\+(\d+)(?:, ?(\d+))?/;
/** The lines that git writes between `diff --git` and the hunks. */
export const gitHeader =
  /^(new file mode|deleted file mode|old mode|new mode|(?:rename|copy) (?:from|to)|index|(?:dis)?similarity index) (.*)/;

export function readRange(header: string): HunkRange | undefined {
  const match = rangePattern.exec(header);
  if (!match) return undefined;
  const number = (group: number): number => Number(match[group] ?? 1);
  return { oldStart: number(1), oldCount: number(2), newStart: number(3), newCount: number(4) };
}

export function readGitHeader(file: FilePatch, line: string): void {
  const [, key = '', value = ''] = gitHeader.exec(line) ?? [];
  if (/(mode|index)$/.test(key) && /\b1[26]0000$/.test(value)) file.unsupported = 'link';
  if (key === 'new file mode' || key === 'new mode') file.mode = value.trim();
  if (key === 'new file mode') file.action = 'create';
  else if (key === 'deleted file mode') file.action = 'delete';
  else if (key.endsWith(' to')) file.path = readName(value);
  else if (key.endsWith(' from')) {
    file.action = key === 'copy from' ? 'copy' : 'rename';
    file.from = readName(value);
  }
}
