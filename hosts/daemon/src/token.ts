import { randomBytes } from 'node:crypto';
import {
  chmodSync,
  existsSync,
  linkSync,
  mkdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { readText } from './read-text.js';

export function checkToken(text: string, origin: string): string {
  const token = text.trim();
  if (/^[\w.~-]{16,}$/.test(token)) return token;
  throw new Error(`${origin} must hold a token of at least 16 letters, digits or ._~- signs.`);
}

/** The data folder's token, made on first use, in a file that only its owner can read. */
export function keptToken(folder: string): string {
  const file = path.join(folder, 'token');
  if (!existsSync(file)) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    // Written aside and then linked, so that neither a kill nor a rival leaves half a token.
    const draft = `${file}.${process.pid}`;
    writeFileSync(draft, `${randomBytes(24).toString('base64url')}\n`, { mode: 0o600 });
    try {
      linkSync(draft, file);
    } catch {
      if (!existsSync(file)) writeFileSync(file, readFileSync(draft), { mode: 0o600 });
    } finally {
      rmSync(draft);
    }
  }
  chmodSync(file, 0o600);
  return checkToken(readText(file), `${file} (delete it to get a new one)`);
}
