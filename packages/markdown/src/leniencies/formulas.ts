/**
 * Where a formula starts and ends. CommonMark has no maths, and a dollar sign is also money, a shell
 * prompt and a variable, so each rule asks for more evidence the less usual the delimiters are.
 */
import type { Formula } from '../inline/inline.js';

/** The environments that are a display formula by themselves, with no delimiters around them. */
export const ENVIRONMENT =
  /\\begin\{(?:align(?:ed|at)?|equation|eqnarray|gather(?:ed)?|multline|split|cases|array|[pbvBV]?matrix)\*?\}/
    .source;
const startsEnvironment = new RegExp(`^${ENVIRONMENT}`);

const closers: Record<string, string> = { $$: '$$', '\\[': '\\]', '\\(': '\\)' };
const closerOf = (opener: string): string => closers[opener] ?? opener.replace('begin', 'end');

const betweenDollars = /\$((?:\\.|[^\\$`\n])+)\$/y;
const startsLikePrice = /^[\d.,]+[kKmMbB]?[\s/*_]+[a-z]{2}|^[\d.,]+\s*[-–~/]$|^[^\p{L}\d\\]+$/u;
const startsLikeFormula = /^(?:\\|[A-Za-z](?![A-Za-z\d])|\d+[A-Za-z]?[\\^])[^$`\n]*$/;
const startsLikeNothingElse = /^(?: ?\\[A-Za-z]| [A-Za-z] ?[=^_])[^$`\n]*$/;
const hasTexSigns = /[\\^_=+<>{]/;

const outsideGroups = (tex: string): string => tex.replace(/\{[^{}]*\}?/g, '');
const hasProse = (tex: string): boolean =>
  /(?:^|\s)[A-Za-z]{2,}[\s,.]|[^\0-\u2e7f]/.test(outsideGroups(tex));
const withoutCommands = (tex: string): string => outsideGroups(tex).replace(/\\[A-Za-z]+/g, '\\');
const hasSentence = (tex: string): boolean =>
  /\p{L}\p{L},? \p{L}{3}|[^\0-\u058f\u2000-\u2e7f]/u.test(withoutCommands(tex));

/** A command, a power or an index, which neither money nor a shell has. */
const hasTex = (tex: string): boolean =>
  /(?<![A-Za-z]{3})\\[A-Za-z]{2}|\^[\w{\\+-]|(?<![A-Za-z]{2})_(?:\{|[a-z\d]+\b)/.test(tex) &&
  !hasSentence(tex);

/** Short names and numbers with an operator between them, or a function of them. */
const isAlgebra = (tex: string): boolean =>
  /[\w)|] ?[=<>+] ?[-\w(|]|\w [-*/] \w|[A-Za-z]\(.+\)/.test(tex) &&
  !/[A-Za-z]{3}(?!\()|[-=+*/,;]$/.test(tex);

const isLetter = (tex: string): boolean => /^[A-Za-z]$/.test(tex);

/** What stands around and between two dollar signs. */
interface Dollars {
  before: string;
  inside: string;
  after: string;
}

/** `$x^2$`, unless it reads like a price. */
const isUsualFormula = ({ inside }: Dollars): boolean =>
  !startsLikePrice.test(inside) && !(/^\d/.test(inside) && hasProse(inside));

/** `$ y = x + 1 $`, but not "12 $ and 30 $". */
function isPaddedFormula({ before, inside, after }: Dollars): boolean {
  const tex = inside.trim();
  if (/\s$/.test(inside) && /^[\w{(]/.test(after)) return false;
  if (hasTex(tex)) return true;
  if (/\d ?$/.test(before)) return false;
  return /^ .* $/.test(inside)
    ? isLetter(tex) || isAlgebra(tex)
    : /^\D/.test(tex) && isAlgebra(tex);
}

/** `$k$th`, `4$\times$` and `H$_2$O`, but not `US$5 or CA$7` or `$a$b`. */
function isTouchingFormula({ inside, after }: Dollars): boolean {
  if (isLetter(inside)) return /^(?:s\b|[a-z]{2}|[^\w{(]|$)/.test(after);
  return /^[<>]$/.test(inside) || hasTex(inside) || (/^\D/.test(inside) && isAlgebra(inside));
}

function isFormula(dollars: Dollars): boolean {
  if (/^\s|\s$/.test(dollars.inside)) return isPaddedFormula(dollars);
  const touches = /[A-Za-z\d]$/.test(dollars.before) || /^[\w{(]/.test(dollars.after);
  return touches ? isTouchingFormula(dollars) : isUsualFormula(dollars);
}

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
  const isEnvironment = opener.length > 2;
  const found = (tex: string, end: number, open = false): FoundFormula => {
    const written = source.slice(start, end);
    const display = opener !== '$' && opener !== '\\(';
    return {
      formula: {
        type: 'formula',
        tex: isEnvironment ? written : tex.trim(),
        written,
        display,
        open,
      },
      end,
    };
  };
  if (opener === '$') {
    const before = source.slice(Math.max(0, start - 2), start);
    betweenDollars.lastIndex = start;
    const inside = betweenDollars.exec(source)?.[1];
    if (inside) {
      const end = betweenDollars.lastIndex;
      const after = source.slice(end, end + 2);
      return isFormula({ before, inside, after }) ? found(inside, end) : undefined;
    }
    const rest = live ? source.slice(from) : '';
    const mayBeUsual = !/[A-Za-z\d]$/.test(before) && startsLikeFormula.test(rest);
    const isOpen = (mayBeUsual || startsLikeNothingElse.test(rest)) && !hasProse(rest);
    return isOpen ? found(rest, source.length, true) : undefined;
  }

  const closer = closerOf(opener);
  const closerAt = source.indexOf(closer, from);
  if (closerAt < 0 && !live) return undefined;
  const tex = source.slice(from, closerAt < 0 ? undefined : closerAt);
  if (tex.includes('`')) return undefined;
  // "\[1\]" is how markdown escapes brackets, and "$$" is also a process id and a price range.
  const isSpacedOut = /^\s/.test(tex) && (start === 0 || source[start - 1] === '\n');
  if (opener === '\\[' && !isSpacedOut && !hasTexSigns.test(tex) && !/^ .* $/.test(tex)) {
    return undefined;
  }
  if (!isSpacedOut && !hasTexSigns.test(tex) && hasProse(tex)) return undefined;
  if (closerAt < 0) {
    const isMentioned = isEnvironment && (tex.includes(opener) || hasSentence(tex));
    return isMentioned ? undefined : found(tex, source.length, true);
  }
  return /[^\s$\\]/.test(tex) ? found(tex, closerAt + closer.length) : undefined;
}

/** What ends the display formula that is open after a line. Until then, no line starts a block. */
export function formulaCloserAfter(line: string, closer: string | undefined): string | undefined {
  if (closer) return line.includes(closer) ? undefined : closer;
  if (line.startsWith('$$')) return line.includes('$$', 2) ? undefined : '$$';
  if (line.startsWith('\\[')) return line.includes(']') ? undefined : '\\]';
  const opener =
    startsEnvironment.exec(line)?.[0] ?? /[:：] ?(\$\$|\\\[) *$/.exec(line.slice(-8))?.[1];
  return opener && !line.includes(closerOf(opener), line.lastIndexOf(opener) + 2)
    ? closerOf(opener)
    : undefined;
}

/** A display formula goes on after a blank line, unless what follows reads like the reply again. */
export const continuesFormula = (line: string): boolean =>
  !/^(?:#+ |\*\*|\d+\. |\p{Lu}\p{Ll}{2,}(?:[.!:]|$))/u.test(line) && !hasSentence(line);

/** GitHub typesets a fence with this label. */
export const isMathFence = (language: string): boolean => /^math$/i.test(language);

/** Models put the delimiters inside such a fence too. */
export const withoutDelimiters = (code: string): string =>
  code
    .trim()
    .replace(/^(?:\$\$?|\\\[)|(?:(?<!\\)\$\$?|\\\])$/g, '')
    .trim();
