/** Emphasis, links and stray markers as models write them, where that departs from CommonMark. */
import { cjk } from '../inline/characters.js';

/** Rewrites what `pattern` finds outside code spans. `hint` is a quick test that spares other text. */
interface Rewrite {
  readonly hint: RegExp;
  readonly pattern: RegExp;
  rewrite(found: string, before: string, after: string, live: boolean): string;
}

const codeSpan = /(?<!`)(?<ticks>`+)(?!`)[^]*?(?<!`)\k<ticks>(?!`)/.source;
const outsideCode = ({ source }: RegExp): RegExp => new RegExp(`${codeSpan}|${source}`, 'g');

/**
 * OpenAI's models leak markers from U+E200 to U+E201, with U+E202 between the fields. They hold only
 * internal ids, but for an entity's, which stands for its name.
 */
const citationMarkers: Rewrite = {
  hint: /[\ue200-\ue206]/,
  pattern: outsideCode(/\ue200[^\ue200\ue201\n]*(?:\ue201|$)|\ue200[\w\ue202]*|[\ue201-\ue206]/),
  rewrite(marker, _before, _after, live) {
    if (!live && !marker.endsWith('\ue201')) return marker.replace(/^.[\w\ue202]*/, '');
    return /^\ue200\w*entity\ue202\["[^"]*", ?"([^"]*)"/.exec(marker)?.[1] ?? '';
  },
};

/** The address of a link may hold spaces, if it is plainly a file's name or a web address. */
const spacesInAddress: Rewrite = {
  hint: /\]\([^\s)]+ /,
  pattern: outsideCode(/\]\((?:[^()\n"<>[`]|\([^()\n]{0,40}\)){1,300}(?:(?: "[^"\n]*")?\)|$)/),
  rewrite(found, before, _after, live) {
    const [, address = '', end = ''] =
      /^\]\((.*?)((?: +(?:"[^"]*"|'[^']*'|\(.*\)))? *\))?$/.exec(found) ?? [];
    const isFile = /^(?:https?:|\.{0,2}\/)\S|\S\.[A-Za-z]\w{0,7}(?:[#?:]\S*)?$/.test(address);
    // Until it ends, it is taken for an address, unless it is the argument of `handlers[i](`.
    const isMeant = end ? isFile : live && !/\w\[\w*$/.test(before) && !/ ['(]/.test(address);
    return isMeant ? `](${address.trim().replaceAll(' ', '%20')}${end}` : found;
  },
};

/** A space just inside `**` belongs outside it. `2 ** 3 ** 4` and `**args, **kwargs` stay as they are. */
const spaceInsideBold: Rewrite = {
  hint: /(?:^|\s)\*\*\s|\*\*[^\s*][^*]*\s\*\*/,
  pattern: outsideCode(/(?<!\*)\*\*(?!\*)(?:`[^`\n]*`|[^*`\n]|\*(?!\*)){1,300}\*\*(?!\*)/),
  rewrite(found, before, after) {
    const inside = found.slice(2, -2);
    const text = inside.trim();
    const [lead, trail] = [/^\s/.test(inside), /\s$/.test(inside)];
    if ((!lead && !trail) || !/\p{L}/u.test(text) || /[,/]$/.test(text)) return found;
    const startsLine = /(?:^|\n)$/.test(before);
    const isLabel = /[:：]$/.test(text);
    const endsWord = !/^[\p{L}\d]/u.test(after);
    const [rest = ''] = after.split('\n', 1);
    const opensAnother = !endsWord && (rest.match(/\*{2,}/g)?.length ?? 0) % 2 === 1;
    const isWords = /^\S{3,}(?: \S+)?$/.test(text) && !/\b(?:\d+|\w) $/.test(before);
    const isMeant = lead
      ? startsLine || (/\s$/.test(before) && (isLabel || (endsWord && (!trail || isWords))))
      : !opensAnother && (endsWord || !/^(?:kw)?args\b/.test(text)) && !/\w$/.test(before);
    return isMeant ? `${lead && !startsLine ? ' ' : ''}**${text}**${trail ? ' ' : ''}` : found;
  },
};

const rewrites = [citationMarkers, spacesInAddress, spaceInsideBold];
/** How much of the text on each side a rule may look at. */
const CONTEXT = 300;

/** Inline source, with each of the rewrites above made. */
export function spansAsMeant(source: string, live: boolean): string {
  for (const { hint, pattern, rewrite } of rewrites) {
    if (!hint.test(source)) continue;
    const text = source;
    source = text.replace(pattern, (found, ticks: string | undefined, at: number) => {
      if (ticks) return found;
      const end = at + found.length;
      const before = text.slice(Math.max(0, at - CONTEXT), at);
      return rewrite(found, before, text.slice(end, end + CONTEXT), live);
    });
  }
  return source;
}

const nonLatinLetter = /(?!\p{scx=Latn})[\p{L}\p{M}]/u;

/** A quick test for text in which `facesItsPunctuation` can matter. */
export const mayJoinEmphasis = /[^\0-\u036f]|[:.!?"]\*\*[^\s*]|[^\s*]\*\*"/;

/**
 * CommonMark lets no emphasis start or end in punctuation if a letter stands right outside it. Many
 * scripts have no spaces, or join words on, so there it may. In Latin script, where `f(x)**n` is a
 * power, only bold may, and only at a quotation mark or the end of a clause.
 */
export function facesItsPunctuation(
  run: string,
  mark: string,
  letter: string,
  opens: boolean,
): boolean {
  if (cjk.test(mark + letter) || nonLatinLetter.test(letter)) return true;
  return run === '**' && (opens ? /["“«]/ : /[:.!?"”»]/).test(mark);
}

const dunder = /__[A-Za-z][A-Za-z\d]*(?:_[A-Za-z\d]+)*__(?!\w)/y;
const wellKnownDunder = new RegExp(
  '^__(?:init|main|name|file|all|doc|dict|class|slots|version|future|pycache|new|del|call|str|repr|' +
    'len|iter|next|eq|ne|[lg][te]|hash|bool|add|sub|mul|contains|a?enter|a?exit|(?:get|set|del)(?:item|attr)?|' +
    'module|package|path|builtins|annotations|import|proto|tests|mocks|snapshots|line|func|\\w+_\\w+)__$',
  'i',
);

/** The name with double underscores that starts here, as in `__init__.py`. `__bold__` is none. */
export function dunderAt(source: string, start: number): string | undefined {
  dunder.lastIndex = start;
  const name = dunder.exec(source)?.[0];
  if (!name) return undefined;
  const isInCode =
    /\w[./]$/.test(source.slice(Math.max(0, start - 2), start)) ||
    /^(?:\.[a-z]|[(/[]| ?=)/.test(source.slice(dunder.lastIndex, dunder.lastIndex + 2));
  return isInCode || wellKnownDunder.test(name) ? name : undefined;
}

const rightToLeft = /[\u0590-\u08ff\ufb1d-\ufdcf\ufdf0-\ufefc]/;
const wordsOutsideCode =
  /`[^`]*`|\$[^$]*\$|\]\([^\s)]*|https?:\S*|(\p{sc=Han}|\p{L}[\p{L}\p{M}.-]*)/gu;

/**
 * The direction that most of a text's words are written in, where a browser would go by its first
 * letter. Nothing, if the text has no right-to-left letter or neither direction has more words.
 */
export function directionOf(source: string): 'ltr' | 'rtl' | undefined {
  if (!rightToLeft.test(source)) return undefined;
  let lead = 0;
  for (const [, word] of source.matchAll(wordsOutsideCode)) {
    if (word) lead += rightToLeft.test(word) ? 1 : -1;
  }
  if (lead === 0) return undefined;
  return lead > 0 ? 'rtl' : 'ltr';
}
