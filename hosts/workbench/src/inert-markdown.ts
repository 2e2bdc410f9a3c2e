// Writes markdown that is safe to open in a viewer which trusts it. What a model wrote is parsed and
// written out afresh, so that none of it can become HTML, load anything, or reach past its own end.
import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';

/** The parser is slow on some very long texts, so these go into a code block as they are. */
const longestParsed = 200_000;

export const joinBlocks = (blocks: readonly string[]): string =>
  blocks.filter(Boolean).join('\n\n');

export const quoted = (markdown: string): string => markdown.trim().replace(/^/gm, '> ');

/** A run of backticks that is longer than any in the text, so that the text cannot close it. */
const backticksFor = (text: string, least: number): string =>
  '`'.repeat(
    (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least),
  );

/** A code block of a text, or of any other value as JSON. */
export function fenced(content: unknown, language = ''): string {
  const text = typeof content === 'string' ? content : JSON.stringify(content, null, 2);
  const fence = backticksFor(text, 3);
  return `${fence}${language}\n${text.replace(/\n$/, '')}\n${fence}`;
}

// An address is escaped too: a viewer that made a link of it would swallow the escapes after it.
const special = /[\\`*[\]~|@]|(?<![\p{L}\p{N}])_|:(?=\/\/)|(?<=www)\.|!$/giu;
const startOfBlock = /^([ \t]*\d*)([#>=+.):-])/gm;

/** Text that cannot be read as markup. Its line breaks and entities stay. */
const escaped = (text: string): string =>
  text.replace(special, '\\$&').replace(startOfBlock, '$1\\$2').replaceAll('<', '&lt;');

/** One line of text that is not markdown, and must not be read as that. */
export const literal = (text: string): string =>
  escaped(text.replace(/\s+/g, ' ').replaceAll('&', '&amp;'));

/** An image becomes a link, since loading an address that a model wrote could leak data. */
function link({ href, tokens }: Tokens.Link | Tokens.Image): string {
  const label = inline(tokens) || literal(href);
  if (!/^(https?|mailto):/i.test(href)) return `${label} (${literal(href)})`;
  const address = href.replace(/[\s<>`|\\]/g, encodeURIComponent);
  return `[${label}](<${address}>)`;
}

function span(token: MarkedToken): string {
  switch (token.type) {
    case 'strong':
      return `**${inline(token.tokens)}**`;
    case 'em':
      return `*${inline(token.tokens)}*`;
    case 'del':
      return `~~${inline(token.tokens)}~~`;
    case 'codespan': {
      const ticks = backticksFor(token.text, 1);
      const gap = ticks.length > 1 ? ' ' : '';
      return ticks + gap + token.text + gap + ticks;
    }
    case 'link':
    case 'image':
      return link(token);
    case 'br':
      return '  \n';
    case 'checkbox':
      return '';
    case 'escape':
      return escaped(token.text);
    default:
      return escaped(token.raw);
  }
}

const inline = (tokens: readonly Token[] = []): string =>
  (tokens as MarkedToken[]).map(span).join('');

function list({ items, ordered, start, loose }: Tokens.List): string {
  const gap = loose ? '\n\n' : '\n';
  const lines = items.map(({ tokens, task, checked }, index) => {
    const marker = ordered ? `${Number(start) + index}. ` : '- ';
    const box = task ? `[${checked ? 'x' : ' '}] ` : '';
    return marker + box + blocks(tokens, gap).replace(/\n(?=.)/g, `\n${' '.repeat(marker.length)}`);
  });
  return lines.join(gap);
}

function table({ header, align, rows }: Tokens.Table): string {
  const rules = { left: ':--', center: ':-:', right: '--:' };
  const cell = ({ tokens }: Tokens.TableCell): string =>
    inline(tokens).replace(/\\.|\|/g, (found) => (found === '|' ? '\\|' : found));
  return [
    header.map(cell),
    align.map((side) => (side ? rules[side] : '---')),
    ...rows.map((row) => row.map(cell)),
  ]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}

function block(token: MarkedToken): string {
  switch (token.type) {
    case 'heading':
      return `${'#'.repeat(Math.min(token.depth + 2, 6))} ${inline(token.tokens).replace(/\s+/g, ' ')}`;
    case 'paragraph':
    case 'text':
      return inline(token.tokens).trim();
    case 'code':
      return fenced(token.text, /^[\w+#.-]*/.exec(token.lang ?? '')?.[0]);
    case 'html':
      return fenced(token.raw.trimEnd(), 'html');
    case 'blockquote':
      return quoted(blocks(token.tokens));
    case 'list':
      return list(token);
    case 'table':
      return table(token);
    case 'hr':
      return '***';
    case 'def':
      return literal(token.raw).trim();
    default:
      return '';
  }
}

const blocks = (tokens: readonly Token[], gap = '\n\n'): string =>
  (tokens as MarkedToken[]).map(block).filter(Boolean).join(gap);

/**
 * The same markdown with its HTML as text, its fences closed, and its headings two levels lower,
 * which leaves the first two to the document around it.
 */
export function inertMarkdown(text: string): string {
  try {
    if (text.length <= longestParsed) return blocks(Lexer.lex(text));
  } catch {
    // It is nested too deeply to parse.
  }
  return fenced(text, 'markdown');
}
