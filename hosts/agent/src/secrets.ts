// Keeps keys out of what is shown, stored and sent, even when a cut has left only a part of one.
import type { AgentEvent, EventOf, Prompt } from '#core';

/**
 * The shortest text that counts as a key or as a piece of one. Local servers take any word as a
 * key, and blanking out a word would mangle ordinary text.
 */
const shortestSecret = 12;
/** So much of a key's start, such as `sk-`, is shown without waiting to see what follows. */
const harmlessStart = 3;
/** All of Anthropic's keys begin alike, and code that checks for that beginning holds no secret. */
const publicLabel = /^sk-ant-[a-z]+\d+-/;
const blank = '[key]';

const realSecrets = (secrets: readonly string[]): string[] =>
  secrets.filter(({ length }) => length >= shortestSecret);

type Range = [start: number, end: number];

/** A piece that is long enough covers one of the key's half-length blocks, and grows from there. */
function piecesIn(text: string, secret: string): Range[] {
  const size = shortestSecret / 2;
  const labelLength = publicLabel.exec(secret)?.[0].length ?? 0;
  const pieces: Range[] = [];
  for (let offset = 0; offset + size <= secret.length; offset += size) {
    const block = secret.slice(offset, offset + size);
    for (let at = text.indexOf(block); at >= 0; at = text.indexOf(block, at + 1)) {
      const shift = at - offset;
      let [from, to] = [offset, offset + size];
      while (from > 0 && text[shift + from - 1] === secret[from - 1]) from--;
      while (to < secret.length && text[shift + to] === secret[to]) to++;
      if (to - from >= shortestSecret && to > labelLength) pieces.push([shift + from, shift + to]);
    }
  }
  return pieces;
}

/** The text with `[key]` in place of each secret, and of each piece of 12 characters or more. */
export function blankOut(text: string, secrets: readonly string[]): string {
  const pieces = realSecrets(secrets).flatMap((secret) => piecesIn(text, secret));
  let [result, done] = ['', 0];
  for (const [start, end] of pieces.sort(([a], [b]) => a - b)) {
    if (start >= done) result += text.slice(done, start) + blank;
    done = Math.max(done, end);
  }
  return result + text.slice(done);
}

/** Changes each string in a JSON value. What does not change keeps its reference. */
function mapStrings<Value>(value: Value, change: (text: string) => string): Value {
  if (typeof value === 'string') return change(value) as Value;
  if (typeof value !== 'object' || value === null) return value;
  const before = Object.entries(value);
  const after = before.map(([key, field]) => [key, mapStrings(field, change)]);
  if (after.every(([, field], index) => field === before[index]?.[1])) return value;
  return (
    Array.isArray(value) ? after.map(([, item]) => item) : Object.fromEntries(after)
  ) as Value;
}

/** `blankOut` for each string in a JSON value. */
export const withoutSecrets = <Value>(value: Value, secrets: readonly string[]): Value =>
  mapStrings(value, (text) => blankOut(text, secrets));

/** The last check before a request: history that was stored elsewhere may hold a whole key. */
export function withoutWholeSecrets<Value>(value: Value, secrets: readonly string[]): Value {
  const real = realSecrets(secrets);
  if (real.length === 0) return value;
  return mapStrings(value, (text) => real.reduce((rest, key) => rest.replaceAll(key, blank), text));
}

/** A prompt without the keys in its text and its text files, such as an attached `.env`. */
export function promptWithoutSecrets(prompt: Prompt, secrets: readonly string[]): Prompt {
  const files = prompt.files?.map((file) => {
    const [header] = /^data:(?!image\/|application\/pdf)[^,]*;base64,/i.exec(file.url) ?? [];
    if (!header) return file;
    try {
      return {
        ...file,
        url: header + btoa(blankOut(atob(file.url.slice(header.length)), secrets)),
      };
    } catch {
      // What is not valid base64 is never sent as text.
      return file;
    }
  });
  return { ...prompt, text: blankOut(prompt.text, secrets), ...(files && { files }) };
}

/** A model that rewrites a file copies the `[key]` that it read. Each such line gets its key back. */
export function withKeysRestored(
  after: string,
  before: string,
  secrets: readonly string[],
): string {
  if (!after.includes(blank)) return after;
  const hidden = before
    .split('\n')
    .map((line) => ({ line, shown: blankOut(line, secrets) }))
    .filter(({ line, shown }) => line !== shown);
  return after.replace(/.+/g, (line) => {
    const index = hidden.findIndex(({ shown }) => shown === line);
    return index < 0 ? line : (hidden.splice(index, 1)[0]?.line ?? line);
  });
}

/** The length of the longest end of a text with which one of the secrets begins. */
function openLength(text: string, secrets: readonly string[]): number {
  const lengths = secrets.map((secret) => {
    let length = Math.min(secret.length, text.length);
    while (!text.endsWith(secret.slice(0, length))) length--;
    return length;
  });
  return Math.max(0, ...lengths);
}

/** The model's own words go back to it as they came, and it has never seen a key. */
const isModelOutput = /^(message\.(start|delta|end)|part\.|tool\.(start|input|ready)|usage)/;

/**
 * Gives a function that passes a run's events on without their secrets. Live output that ends in
 * the start of a key is held back until the rest has come, and is never shown if Stop comes first.
 */
export function secretFilter(
  allSecrets: readonly string[],
  emit: (event: AgentEvent) => void,
): (event: AgentEvent) => void {
  const secrets = realSecrets(allSecrets);
  /** For each call, the end of its output that may begin a key, and how much of that was shown. */
  const tails = new Map<string, { text: string; shown: string }>();

  function print(event: EventOf<'tool.output'>, isLast: boolean): void {
    const tail = tails.get(event.callId) ?? { text: '', shown: '' };
    const text = tail.text + event.delta;
    const open = text.slice(text.length - (isLast ? 0 : openLength(text, secrets)));
    const shown = open.length <= harmlessStart ? open : open === text ? tail.shown : '';
    const safe = blankOut(text.slice(0, text.length - open.length), secrets) + shown;
    const delta = safe.startsWith(tail.shown) ? safe.slice(tail.shown.length) : safe;
    if (open) tails.set(event.callId, { text: open, shown });
    else tails.delete(event.callId);
    if (delta) emit({ ...event, delta });
  }

  return (event) => {
    if (secrets.length === 0 || isModelOutput.test(event.type)) return emit(event);
    if (event.type === 'tool.output') return print(event, false);
    if (event.type === 'tool.end') {
      const { callId, parentCallId } = event;
      print(
        { type: 'tool.output', callId, ...(parentCallId && { parentCallId }), delta: '' },
        true,
      );
    }
    emit(withoutSecrets(event, secrets));
  };
}
