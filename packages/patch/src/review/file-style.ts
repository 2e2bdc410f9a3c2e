import type { FileChange } from '../index.js';

/** Models write LF and no BOM. A rewrite of a whole file must not convert it by accident. */
export function inStyleOfFile({ before, after }: FileChange): string | null {
  if (before === null || after === null) return after;
  const isCrlf = before.includes('\r\n') && !/(?<!\r)\n/.test(before);
  const text = isCrlf ? after.replace(/\r?\n/g, '\r\n') : after;
  return before.startsWith('\uFEFF') ? text.replace(/^\uFEFF?/, '\uFEFF') : text;
}
