import { readFileSync } from 'node:fs';
import { textDecoderFor } from '#core';

/** Reads a file that a person may have saved: in UTF-8 or UTF-16, with a byte order mark or not. */
export function readText(file: string): string {
  const bytes = readFileSync(file);
  return textDecoderFor(bytes).decode(bytes);
}
