/**
 * Fences as models write them, where that departs from CommonMark. Each rule stands by itself, and
 * `endOfFence` and `fenceAfterText` put them together for the parser and for `FenceTracker`.
 */
import {
  fenceOpenedBy,
  isDiff,
  type ClosingRule,
  type FenceEnd,
  type IndentedLine,
  type OpenFence,
} from '../blocks/fences.js';

/** Longer than a language's name with its attributes. */
const LONGEST_LABEL = 200;

/** `js`, `c++`, `ts:src/app.ts`, `py title="a"` or `{r}`, as opposed to a sentence. */
const label = /^(?:[a-z\d][\w+#-]*(?:[.:/][\w./:-]*\w)?)?(?: ?\{.*| [\w-]+=.*| [\w/-]+\.\w+)?$/i;
const isLabel = (info: string): boolean => info.length < LONGEST_LABEL && label.test(info.trim());

const holdsProse = ({ language }: OpenFence): boolean =>
  /^(?:markdown|mdx?|te?xt|)$/i.test(language);

/** OpenAI's models write a patch between these two lines, often with no fence around it. */
export const envelope = { begin: '*** Begin Patch', end: '*** End Patch' } as const;

export const beginsEnvelope = (text: string): boolean =>
  text.startsWith(envelope.begin) && /^[ *]*$/.test(text.slice(envelope.begin.length));

/** The envelope is a diff that holds its own first and last lines. */
export const envelopeOpenedBy = ({ text, indent }: IndentedLine): OpenFence | undefined =>
  beginsEnvelope(text) ? { fence: envelope.end, language: 'diff', indent, nested: 0 } : undefined;

/**
 * A closer may be indented as far as its opener, however far that is. In a diff, a fence that is
 * indented like a line of context is one.
 */
function isAtFenceIndent(open: OpenFence, { indent }: IndentedLine): boolean {
  if (isDiff(open)) return indent <= (open.margin ?? open.indent) || indent === open.indent;
  return indent <= (open.indent > 3 || open.margin !== undefined ? open.indent + 3 : 3);
}

/** A closer may have prose after it: "```Now run the tests." */
function closerAtStart(open: OpenFence, line: IndentedLine): FenceEnd | undefined {
  const info = line.text.replace(open.fence[0] === '~' ? /^~+/ : /^`+/, '');
  const after = info.trim();
  if (after && isLabel(info)) {
    // Writers wrap a markdown file in three backticks although it holds fences of its own.
    if (holdsProse(open) && after[0] === info[0]) open.nested++;
    return undefined;
  }
  // Code can start with the marks too: a span, a row of carets under an error, or a string's end.
  if (after && (info.includes(open.fence) || !/^(?:\p{L}|\*\*|#+ |[-\d].? )/u.test(after))) {
    return undefined;
  }
  if (open.nested === 0) return { code: '', after };
  open.nested--;
  return undefined;
}

/** A closer may follow the last line of code, unless it stands in a comment, a string or a diff. */
function closerAfterCode(open: OpenFence, { text }: IndentedLine): FenceEnd | undefined {
  const at = open.fence[0] === '`' ? text.indexOf(open.fence) : -1;
  if (at < 1 || isDiff(open) || open.nested > 0) return undefined;
  const code = text.slice(0, at);
  const after = text.slice(at + open.fence.length).trim();
  const isQuoted = ['"', "'", '`'].some((quote) => code.split(quote).length % 2 === 0);
  if (isQuoted || /^(?:\/[/*]|--|[#*;>%])/.test(code)) return undefined;
  if (holdsProse(open) && (open.language.startsWith('m') || code.endsWith(' '))) return undefined;
  const isProse = /[\w;)\]}>]$/.test(code) && /^\p{L}[^`]*$/u.test(after) && !isLabel(after);
  return !after || isProse ? { code: code.trimEnd(), after } : undefined;
}

export const endOfFence: ClosingRule = (open, line) => {
  if (!line.text.startsWith(open.fence)) return closerAfterCode(open, line);
  if (!isAtFenceIndent(open, line)) return undefined;
  return open.fence === envelope.end ? { code: line.text, after: '' } : closerAtStart(open, line);
};

/** Whether an unfinished line may yet turn out to be a closer, and so must not show as code. */
export function mayCloseFence(open: OpenFence, line: IndentedLine): boolean {
  const { text } = line;
  if (!text || !isAtFenceIndent(open, line)) return false;
  if (open.fence.startsWith(text)) return true;
  return text.startsWith(open.fence) && /^(?:`+|~+)[ \t]*[\w*#.-]{0,20} ?$/.test(text);
}

/**
 * A fence may open at the end of a line of prose: "Install it:```sh". Without a language it needs a
 * colon before it. The parser believes it only if code follows on the very next line.
 */
export function fenceAfterText(line: string): { prose: string; open: OpenFence } | undefined {
  const at = line.lastIndexOf('```');
  if (at < 1) return undefined;
  let start = at;
  while (line[start - 1] === '`') start--;
  const prose = line.slice(0, start).trimEnd();
  const info = line.slice(at + 3);
  const open = fenceOpenedBy({ indent: 0, text: line.slice(start) });
  const isInSpan = prose.includes('```') || prose.split('`').length % 2 === 0;
  if (!open || !prose || isInSpan || !isLabel(info)) return undefined;
  const isMeant = open.language ? info[0] !== ' ' : /[:：]\**$/.test(prose);
  return isMeant ? { prose, open } : undefined;
}
