import { Lexer, Tokenizer, type Hooks, type Links, type Token, type Tokens } from 'marked';
import { CJK, cjk } from './characters.js';

const LETTER = '[^\\s\\p{P}\\p{S}]';
const MARK = '(?![*~])[\\p{P}\\p{S}]';
/** A delimiter between a letter and punctuation, which CommonMark lets face only the letter. */
const oneSidedDelimiter = new RegExp(
  `(${MARK})([*~]+)(?=(${LETTER}))|(?<=(${LETTER}))([*~]+)(${MARK})`,
  'gu',
);
const endOfAddress = new RegExp(`(?=[${CJK}])\\p{P}|(?<=[a-z\\d])[${CJK}]|[“”]`, 'iu');

/**
 * CJK text has no spaces around emphasis, so there such a delimiter must face both ways. marked
 * looks for closers in a masked copy of the source, in which the punctuation can pose as a letter.
 */
function maskCjkPunctuation(masked: string): string {
  if (!cjk.test(masked)) return masked;
  return masked.replace(oneSidedDelimiter, (match, ...groups: (string | undefined)[]) => {
    const [markBefore, closer, letterAfter, letterBefore, opener, markAfter] = groups;
    const mark = markBefore ?? markAfter ?? '';
    if (!cjk.test(mark + (letterAfter ?? letterBefore))) return match;
    const letters = 'a'.repeat(mark.length);
    return closer ? letters + closer : opener + letters;
  });
}

/** The same for openers, which marked judges by the character before them. */
const beforeOpener = (source: string, before: string): string =>
  source[0] !== '_' && !/[*~]/.test(before) && cjk.test(before + source.slice(0, 4)) ? ' ' : before;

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
    return super.reflink(source, watchedLinks ?? links);
  }
}

let lexer: Lexer | undefined;
let watchedLinks: Links | undefined;

/** Lexes with marked, and reports each label that the result depends on, defined or not. */
export function lexInline(source: string, links: Links, onLabel: (label: string) => void): Token[] {
  lexer ??= new Lexer({
    gfm: true,
    tokenizer: new InlineTokenizer(),
    hooks: { emStrongMask: maskCjkPunctuation } as Hooks,
  });
  lexer.tokens.links = links;
  watchedLinks = new Proxy(links, {
    get(_, label: string) {
      onLabel(label);
      return links[label];
    },
  });
  return lexer.inlineTokens(source);
}
