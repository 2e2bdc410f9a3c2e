import { Lexer, Tokenizer, type Hooks, type Links, type Token, type Tokens } from 'marked';
import { facesItsPunctuation, mayJoinEmphasis } from '../leniencies/spans.js';
import { CJK } from './characters.js';

const LETTER = '[^\\s\\p{P}\\p{S}]';
const MARK = '(?![*~])[\\p{P}\\p{S}]';
/** A delimiter between a letter and punctuation, which CommonMark lets face only the letter. */
const oneSidedDelimiter = new RegExp(
  `(${MARK})([*~]+)(?=(${LETTER}))|(?<=(${LETTER}))([*~]+)(${MARK})`,
  'gu',
);
const endOfAddress = new RegExp(`(?=[${CJK}])\\p{P}|(?<=[a-z\\d])[${CJK}]|[“”]`, 'iu');

/**
 * Lets such a delimiter face both ways where `facesItsPunctuation` says so. marked looks for closers
 * in a masked copy of the source, in which the punctuation can pose as a letter.
 */
function maskPunctuation(masked: string): string {
  if (!mayJoinEmphasis.test(masked)) return masked;
  return masked.replace(oneSidedDelimiter, (match, ...groups: (string | undefined)[]) => {
    const [markBefore, closer, letterAfter, letterBefore, opener, markAfter] = groups;
    const [run = '', mark = '', letter = ''] = closer
      ? [closer, markBefore, letterAfter]
      : [opener, markAfter, letterBefore];
    if (!facesItsPunctuation(run, mark, letter, !closer)) return match;
    const letters = 'a'.repeat(mark.length);
    return closer ? letters + run : run + letters;
  });
}

/** The same for openers, which marked judges by the character before them. */
function beforeOpener(source: string, before: string): string {
  if (source[0] === '_' || !/[^\s*~]/.test(before)) return before;
  const [, run = '', next = ''] = /^([*~]+)(.?)/u.exec(source) ?? [];
  return facesItsPunctuation(run, next, before, true) ? ' ' : before;
}

class InlineTokenizer extends Tokenizer {
  override emStrong(
    source: string,
    masked: string,
    before = '',
  ): ReturnType<Tokenizer['emStrong']> {
    if (source[0] !== '*' && source[0] !== '_') return undefined;
    return super.emStrong(source, masked, beforeOpener(source, before));
  }

  override del(source: string, masked: string, before = ''): Tokens.Del | undefined {
    if (!source.startsWith('~~')) return undefined;
    return super.del(source, masked, beforeOpener(source, before));
  }

  /** HTML is text here, so `<a>` and `<code>` must not change how the rest is read. */
  override tag(source: string): Tokens.Tag | undefined {
    const { inLink, inRawBlock } = this.lexer.state;
    const token = super.tag(source);
    if (token) Object.assign(this.lexer.state, { inLink, inRawBlock });
    return token;
  }

  /** In CJK text, no space marks the end of a bare address. */
  override url(source: string): Tokens.Link | undefined {
    const token = super.url(source);
    const end = token?.raw.search(endOfAddress) ?? -1;
    return end < 0 ? token : super.url(source.slice(0, end));
  }

  override reflink(source: string, links: Links): ReturnType<Tokenizer['reflink']> {
    return source[0] === '[' || source[0] === '!'
      ? super.reflink(source, watched(links))
      : undefined;
  }
}

let lexer: Lexer | undefined;
let onLookUp: (label: string) => void;

const watched = (links: Links): Links =>
  new Proxy(links, {
    get(_, label: string) {
      onLookUp(label);
      return links[label];
    },
  });

/** Lexes with marked, and reports each label that the result depends on, defined or not. */
export function lexInline(source: string, links: Links, onLabel: (label: string) => void): Token[] {
  lexer ??= new Lexer({
    gfm: true,
    tokenizer: new InlineTokenizer(),
    hooks: { emStrongMask: maskPunctuation } as Hooks,
  });
  lexer.tokens.links = links;
  onLookUp = onLabel;
  return lexer.inlineTokens(source);
}
