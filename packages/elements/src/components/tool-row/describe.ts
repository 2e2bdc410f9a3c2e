import type { Ask, Message, Part, ToolKind, ToolPart, ToolState } from '#core';

/** What a row needs of a call. A `ToolPart` is one. */
export type ToolCall = Partial<ToolPart> & Pick<ToolPart, 'name' | 'state'>;

export const isUnderway = (state: ToolState): boolean =>
  state === 'input-streaming' || state === 'awaiting-approval' || state === 'running';

/** The latest call that matches, those of sub-agents included. */
export function lastCall(
  parts: readonly Part[],
  matches: (call: ToolPart) => boolean,
): ToolPart | undefined {
  for (let index = parts.length - 1; index >= 0; index--) {
    const part = parts[index];
    if (part?.type !== 'tool') continue;
    const found = (part.parts && lastCall(part.parts, matches)) ?? (matches(part) && part);
    if (found) return found;
  }
  return undefined;
}

/** The call that a request is about. */
export const callOf = (ask: Ask, reply: Message | null | undefined): ToolPart | undefined =>
  lastCall(reply?.parts ?? [], ({ callId }) => callId === ask.callId);

/** A name such as `read_file` or `readFile`, as the words `Read file`. */
export function verbOf(name: string): string {
  const words = name
    .replace(/([a-z\d])([A-Z])(?=[a-z])/g, (_, end, start) => `${end} ${start.toLowerCase()}`)
    .replace(/[\s_-]+/g, ' ')
    .trim();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** Only unmistakable names are guessed at, because a call taken for a read gets folded away. */
export function kindOf({ kind, name }: ToolCall): ToolKind {
  if (kind) return kind;
  const words = verbOf(name).toLowerCase();
  if (/^(read|view|list|ls|cat)( (files?|dir|directory))?$/.test(words)) return 'read';
  return /^(web |file |code )?(search|grep|glob|find)( (files|code))?$/.test(words)
    ? 'search'
    : 'other';
}

const tellingKeys = [
  ...['command', 'cmd', 'pattern', 'query', 'url', 'path', 'file_path', 'filePath', 'file'],
  ...['description', 'task', 'prompt'],
];
const summaryLength = 300;

/** The string fields near the start of JSON that may be unfinished. */
function fieldsSoFar(inputText: string): Record<string, string> {
  const fields = inputText.slice(0, 2000).matchAll(/"(\w+)"\s*:\s*"((?:[^"\\]|\\[^u]|\\u\w{4})*)/g);
  const unescape = (text: string): string => {
    try {
      return JSON.parse(`"${text}"`);
    } catch {
      return text;
    }
  };
  return Object.fromEntries([...fields].map(([, key, value = '']) => [key, unescape(value)]));
}

type Arguments = Pick<Partial<ToolCall>, 'name' | 'input' | 'inputText'>;

/** The one argument that says most about a call, on one line. */
export function argumentOf(call: Arguments): string {
  const { input, inputText } = call;
  const files = envelopeOf(call)?.match(/(?<=^\*\*\* \w+ File: ).+/gm);
  if (files) return files.join(', ').slice(0, summaryLength);
  const known = input ?? fieldsSoFar(inputText ?? '');
  const fields: Record<string, unknown> = typeof known === 'object' ? { ...known } : { known };
  const isScalar = (value: unknown): boolean =>
    typeof value === 'number' || typeof value === 'string';
  const telling = [...tellingKeys.map((key) => fields[key]), ...Object.values(fields)]
    .map((value) => (Array.isArray(value) && value.every(isScalar) ? value.join(' ') : value))
    .find((value) => isScalar(value) && value !== '');
  return String(telling ?? '')
    .slice(0, summaryLength)
    .replace(/\s+/g, ' ')
    .trim();
}

/** Any value as text to read: a string as it is, and anything else as JSON. */
export function textOf(value: unknown): string {
  if (typeof value === 'string') return value;
  try {
    return JSON.stringify(value, null, 2) ?? '';
  } catch {
    // An application's own object may be circular.
    return String(value);
  }
}

/** Arguments as names and texts, or undefined if they are no plain record. */
export function fieldsOf(input: unknown): [name: string, text: string][] | undefined {
  if (typeof input !== 'object' || input === null || Array.isArray(input)) return undefined;
  return Object.entries(input).map(([name, value]) => [name, textOf(value)]);
}

/** The start of a text, within both limits. It never ends in half a surrogate pair. */
export function startOf(text: string, lines: number, characters: number): string {
  const start = text.slice(0, characters).split('\n', lines).join('\n');
  return start.length < text.length ? start.replace(/[\ud800-\udbff]$/, '') : text;
}

/** The `*** Begin Patch` envelope that a call such as `apply_patch` has for its input, whole or so far. */
export function envelopeOf({ name, input, inputText }: Arguments): string | undefined {
  if (!/apply.?patch$/i.test(name ?? '')) return undefined;
  const text = inputText ?? '';
  const known = input ?? (text.startsWith('{') ? fieldsSoFar(text) : text);
  const values: unknown[] = typeof known === 'object' ? Object.values(known).flat() : [known];
  return values.find(
    (value): value is string =>
      typeof value === 'string' && /^\*\*\* Begin Patch/m.test(value.slice(0, 200)),
  );
}
