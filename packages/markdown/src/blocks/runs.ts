import { scanInline } from '../inline/scan.js';
import { limits } from '../limits.js';

/** Places to end a run, best first: a line's end, a sentence's end, any space. */
const boundaries = [/(?=\n)/g, /(?<=[.!?])(?= )|(?<=[。！？])/g, /(?= )/g];
const TRIES_PER_KIND = 4;

/**
 * Where to cut prose that has outgrown one run: late, and if possible outside any span. It depends
 * on the first `limits.run` characters alone, so every way of streaming a text cuts it alike.
 */
export function firstRunLength(text: string): number {
  const from = limits.run / 2;
  const window = text.slice(from, limits.run);
  let fallback: number | undefined;
  for (const boundary of boundaries) {
    const cuts = Array.from(window.matchAll(boundary), ({ index }) => from + index);
    fallback ??= cuts.at(-1);
    const cut = cuts.slice(-TRIES_PER_KIND).findLast((at) => isBalanced(text.slice(0, at)));
    if (cut) return cut;
  }
  return fallback ?? limits.run - (/[\ud800-\udbff]$/.test(window) ? 1 : 0);
}

function isBalanced(text: string): boolean {
  const { openers, unfinished } = scanInline(text, true);
  return !unfinished && !openers.some((opener) => opener.likely);
}
