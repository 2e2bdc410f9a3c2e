import { Refusal } from './refusal.js';

const maxPathLength = 1024;
/** Every spelling that some file system takes for `.git`. */
const gitFolder = /^(\.git|git~1)[. ]*(:.*)?$/i;
/** Control characters, and those that reorder text, would let a name pass for another. */
const misleading = /[\p{Cc}\u202A-\u202E\u2066-\u2069]/u;

/**
 * Gives the plain relative form of a path, which is empty for the root itself.
 * Throws if the path leaves the root or enters `.git`.
 */
export function normalizePath(path: string): string {
  if (path.length > maxPathLength) {
    throw new Refusal('too-large', `A path is longer than ${maxPathLength} characters.`);
  }
  if (misleading.test(path)) {
    throw new Refusal('malformed', `The path ${JSON.stringify(path)} holds a control character.`);
  }
  const outside = (): Refusal => new Refusal('outside-root', `${path} is outside the root.`);
  if (/^([/\\]|~[/\\]|[a-z]:)/i.test(path)) throw outside();

  const segments: string[] = [];
  for (const segment of path.split(/[/\\]/)) {
    if (segment === '..') {
      if (segments.pop() === undefined) throw outside();
    } else if (gitFolder.test(segment.replace(/\p{Cf}/gu, ''))) {
      throw new Refusal('protected', `${path} is inside .git, which is off limits.`);
    } else if (segment !== '' && segment !== '.') {
      segments.push(segment);
    }
  }
  return segments.join('/');
}
