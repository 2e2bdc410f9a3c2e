import { readFileSync } from 'node:fs';

/** Reads a file that a person may have saved: in UTF-8 or UTF-16, with a byte order mark or not. */
export function readText(file: string): string {
  const bytes = readFileSync(file);
  const mark = bytes.subarray(0, 2).toString('hex');
  const encoding = mark === 'fffe' ? 'utf-16le' : mark === 'feff' ? 'utf-16be' : 'utf-8';
  return new TextDecoder(encoding).decode(bytes);
}
