export type Framing = 'sse' | 'json' | 'json-string' | 'data-stream' | 'html' | 'text';

/** What a body opens with. `headers` is the block that `curl -i` puts above it. */
type Opening = Framing | 'headers';

/** Comments and other SSE lines that carry nothing. `:)` is left to be text. */
const ssePreamble = /^(?:\s|(?::(?:[\w\s:][^\n]*?)??|id:[^\n]*|retry:[^\n]*)\n)*/;
const unfinishedPreamble = /^(:([\w\s:].*)?|(id|retry):.*)$/;
const openers = [
  ...['data:', 'event:', 'id:', 'retry:', 'message:\ndata:', 'message\ndata:'],
  ...['<!doctype html', '<html', 'http/1', 'http/2'],
];

/** A status line, and then a header or a body that is not prose. A sentence may begin like one. */
const headerBlock = /^HTTP\/[\d.]+ \d{3}[\w' -]{0,40}\n([\w-]+:|\n(HTTP\/|[{[<]|data:|event:))/;
const statusLineAlone = /^HTTP\/[\d.]+ \d{3}( [A-Z][\w']*)* ?\n*$/;
const unfinishedStatusLine = /^HTTP\/[\d.]+ \d{3}[\w' -]{0,40}(\n\n?[\w-]*)?$/;

/** A line that is a tuple, as LangGraph's are: it opens with a mode, or with a list of subgraphs. */
export const opensWithTuple = (text: string): boolean =>
  /^\s*\[(\[\],|\["[\w .-]+:[\da-f-]{8}|"(messages|updates|values|custom|debug|tasks|checkpoints|tools)", ?["[{])/.test(
    text,
  );
const unfinishedTuple = /^\[(\[\]?|\["[\w .-]*(:[\da-f-]*)?|"[a-z]*(",? ?)?)$/;

/** Beyond this many characters, an opening that is still in doubt is settled as it stands. */
const longestDoubt = 16_384;

/**
 * Tells the framing from the first characters, or gives undefined while more are needed. The content
 * type only breaks ties, since servers label SSE as plain text, and plain text as SSE or HTML.
 */
export function sniff(start: string, contentType: string, isWhole: boolean): Opening | undefined {
  const text = start.trimStart();
  const afterPreamble = text.slice(0, longestDoubt).replace(ssePreamble, '');
  const mayBeHtml = !/text\/(plain|markdown)/.test(contentType);
  if (headerBlock.test(text) || (isWhole && statusLineAlone.test(text))) return 'headers';
  // Flowise writes a line with the word "message" before each event.
  if (/^((message:?\n)?data|event):/.test(afterPreamble)) return 'sse';
  if (/^([03g]:"|[9bf]:\{"|[28]:\[\{)/.test(text)) return 'data-stream';
  if (/^(\[\s*)?\{\s*["}]/.test(text) || opensWithTuple(text)) return 'json';
  if (!isWhole && text.length < 100 && unfinishedTuple.test(text)) return undefined;
  if (contentType.includes('json') && /^["[]|^null/.test(text) && !/^\[\s*(\{\s*)?$/.test(text)) {
    return text[0] === '"' ? 'json-string' : 'json';
  }
  if (mayBeHtml && /^<(!doctype html|html)/i.test(text)) return 'html';
  if (contentType.includes('html') && /^<(?!\/?t)[!?a-z]|^<title/i.test(text)) return 'html';

  const isOnlyPreamble = afterPreamble === '' || unfinishedPreamble.test(afterPreamble);
  if (isWhole || start.length > longestDoubt) {
    return isOnlyPreamble && /^(:|$)/.test(text) ? 'sse' : 'text';
  }
  const lowerCase = afterPreamble.toLowerCase();
  const isInDoubt =
    isOnlyPreamble ||
    unfinishedStatusLine.test(text) ||
    openers.some((opener) => opener.startsWith(lowerCase)) ||
    /^((\[\s*)?(\{\s*)?|HTTP\/[\d.]* ?\d{0,2}|nu?l?|[02389bfg](:[[{]?)?)$/.test(text);
  return isInDoubt ? undefined : 'text';
}

/** Whether a whole text is events after all: SSE after a banner, or one object or tuple after another. */
export const holdsEvents = (text: string): boolean =>
  /^([^`\n]*\n){0,3}(((event|id):.*\n)*data: ?\{".*\n+){2}/.test(text) ||
  /^\s*(\{["'].*\}\s*\{["']|([[(]["'[(].*[\])}][\])]\n+){2})/.test(text);
