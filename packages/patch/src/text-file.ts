import { Refusal } from './refusal.js';

/** Throws unless the content can be stored as UTF-8 text and read back the same. */
export function assertText(path: string, content: string): void {
  if (content.includes('\0')) throw new Refusal('unsupported', `${path} is a binary file.`);
  if (/\p{Surrogate}/u.test(content)) {
    throw new Refusal('unsupported', `${path} is not valid UTF-8 text.`);
  }
}

export const bom = '\uFEFF';

export const withoutBom = (text: string): string => (text.startsWith(bom) ? text.slice(1) : text);

export interface Lines {
  readonly texts: readonly string[];
  /** The ending of each line. Only the last can be empty. */
  readonly endings: readonly string[];
}

export function splitLines(content: string): Lines {
  const texts: string[] = [];
  const endings: string[] = [];
  for (let start = 0; start < content.length;) {
    const feed = content.indexOf('\n', start);
    const next = feed < 0 ? content.length : feed + 1;
    const ending = feed < 0 ? '' : content[feed - 1] === '\r' ? '\r\n' : '\n';
    texts.push(content.slice(start, next - ending.length));
    endings.push(ending);
    start = next;
  }
  return { texts, endings };
}
