import { Refusal } from './refusal.js';

/** Throws unless the content can be stored as UTF-8 text and read back the same. */
export function assertText(path: string, content: string): void {
  if (content.includes('\0')) throw new Refusal('unsupported', `${path} is a binary file.`);
  if (/\p{Surrogate}/u.test(content)) {
    throw new Refusal('unsupported', `${path} is not valid UTF-8 text.`);
  }
}
