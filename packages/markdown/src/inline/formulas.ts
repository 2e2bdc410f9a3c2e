import type { Formula } from './inline.js';

const closers: Record<string, string> = { $$: '$$', '\\[': '\\]', '\\(': '\\)' };
/** No space inside the signs, and nothing after them that would make the second a price or a variable. */
const betweenDollars = /\$(?!\s)((?:\\.|[^\\$`\n])+)(?<!\s)\$(?![A-Za-z\d_{(])/y;
const startsLikePrice = /^[\d.,]+[kKmMbB]?[\s/*_]+[a-z]{2}|^[\d.,]+\s*[-–~/]$|^[^\p{L}\d\\]+$/u;
const startsLikeFormula = /^(?:\\|[A-Za-z](?![A-Za-z\d])|\d+[A-Za-z]?[\\^])[^$`\n]*$/;
const hasTexSigns = /[\\^_=+<>{]/;
const hasProse = (tex: string): boolean =>
  /(?:^|\s)[A-Za-z]{2,}[\s,.]|[^\0-\u2e7f]/.test(tex.replace(/\{[^{}]*\}?/g, ''));

export interface FoundFormula {
  formula: Formula;
  end: number;
}

/** Reads the formula that an opener may start. In live text, one may run to the end unclosed. */
export function formulaAt(
  source: string,
  start: number,
  opener: string,
  live: boolean,
): FoundFormula | undefined {
  const from = start + opener.length;
  const found = (tex: string, end: number, open = false): FoundFormula => ({
    formula: { type: 'formula', tex: tex.trim(), display: /\$\$|\[/.test(opener), open },
    end,
  });
  const closer = closers[opener];
  if (!closer) {
    if (/[A-Za-z\d]/.test(source[start - 1] ?? '')) return undefined;
    betweenDollars.lastIndex = start;
    const tex = betweenDollars.exec(source)?.[1];
    if (tex) {
      const isPrice = startsLikePrice.test(tex) || (/^\d/.test(tex) && hasProse(tex));
      return isPrice ? undefined : found(tex, betweenDollars.lastIndex);
    }
    const rest = source.slice(from);
    const isOpen = live && startsLikeFormula.test(rest) && !hasProse(rest);
    return isOpen ? found(rest, source.length, true) : undefined;
  }

  const closerAt = source.indexOf(closer, from);
  if (closerAt < 0 && !live) return undefined;
  const tex = source.slice(from, closerAt < 0 ? undefined : closerAt);
  if (tex.includes('`')) return undefined;
  // "\[1\]" is how markdown escapes brackets, and "$$" is also a process id and a price range.
  const isSpacedOut = /^\s/.test(tex) && (start === 0 || source[start - 1] === '\n');
  if (opener === '\\[' && !isSpacedOut && !hasTexSigns.test(tex) && !/^ .* $/.test(tex)) {
    return undefined;
  }
  if (!isSpacedOut && hasProse(tex) && !hasTexSigns.test(tex)) return undefined;
  if (closerAt < 0) return found(tex, source.length, true);
  return /[^\s$\\]/.test(tex) ? found(tex, closerAt + closer.length) : undefined;
}
