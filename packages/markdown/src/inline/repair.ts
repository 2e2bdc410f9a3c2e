import { afterDefinitions } from '../definitions.js';
import { fenceAfterText } from '../leniencies/fences.js';
import { END } from './characters.js';
import type { Atom, Opener, Scan } from './scan.js';
import { isHalfTag } from './tags.js';

/** A bracket that stays open for longer than this is taken for text. */
const LONGEST_LABEL = 200;
const LONGEST_HELD = 50;

const halfEntity = /&(?:#[xX]?[\da-fA-F]{0,7}|[a-z][a-z\d]{0,9})?$/;
const halfEnvironment = /(?<=^|\n)\\(?:b|be|beg|begi|begin(?:\{[\w*]*)?)$/;
const halfFootnoteMark = /\[\^[^\s[\]]*$/;
const trailingMarks = /(?:[*_~`$[]|\\\[?|(?<![^\s[])!){1,8}$/;
const halfDefinition = /^\[[^[\]]+\]:\s*(?:\S+(?:\s+(?:"[^"]*|'[^']*|\([^)]*)?)?)?$/;

/** Drops the last few characters of live text, if what comes next decides what they mean. */
export function withoutAmbiguousEnd(source: string): string {
  const lineStart = source.lastIndexOf('\n') + 1;
  const fence = fenceAfterText(source.slice(lineStart));
  if (fence) source = source.slice(0, lineStart) + fence.prose;
  let end = source.slice(-LONGEST_HELD);
  const start = source.slice(0, source.length - end.length);
  const tagAt = end.lastIndexOf('<');
  if (tagAt >= 0 && isHalfTag(end.slice(tagAt))) end = end.slice(0, tagAt);
  return (
    start +
    end
      .replace(halfEnvironment, '')
      .replace(halfEntity, '')
      .replace(halfFootnoteMark, '')
      .replace(trailingMarks, '')
  );
}

/** Drops the link definitions, whole or not, from a paragraph that is still being written. */
export function withoutDefinitions(source: string): string {
  const rest = afterDefinitions(source);
  return halfDefinition.test(rest) || (rest !== source && /^["'(]/.test(rest)) ? '' : rest;
}

/** How to make live text well-formed: cut it at `length`, hide some marks, and add a suffix. */
export interface Repair {
  length: number;
  hidden: Atom[];
  suffix: string;
}

const isBracket = ({ mark }: Opener): boolean => mark.endsWith('[');
const closerOf = ({ mark }: Opener): string =>
  /^\w\w/.test(mark) && mark[0] !== '_' ? `</${mark}>` : mark;

export function repair(source: string, { openers, unfinished }: Scan): Repair {
  let length = source.length;
  let ending = END;
  const brackets = openers.filter(isBracket);
  if (unfinished?.type === 'code') {
    ending = END + unfinished.ticks;
  } else if (unfinished && unfinished.type !== 'formula') {
    length = unfinished.at;
    if (unfinished.type === 'address' && unfinished.opener.mark === '[') ending = `](${END})`;
    else brackets.push(unfinished.opener);
  }

  const hidden: Atom[] = [];
  for (const { mark, start, likely } of brackets) {
    if (!likely || start >= length || length - start > LONGEST_LABEL) continue;
    // A label reads well without its bracket. An image's description or a citation's number does not.
    if (mark === '![' || /^\d{0,3}$/.test(source.slice(start + 1, length))) {
      length = start;
      ending = END;
    } else {
      hidden.push({ start, end: start + 1, node: '' });
    }
  }
  const autolink = unfinished ? -1 : source.search(/<https?:[^\s<>]*$/);
  if (autolink >= 0) hidden.push({ start: autolink, end: autolink + 1, node: '' });

  const open = openers.filter((each) => each.likely && each.start < length && !isBracket(each));
  return { length, hidden, suffix: ending + open.map(closerOf).reverse().join('') };
}
