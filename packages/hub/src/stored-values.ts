// Where large values lie in events and in a conversation, and how each trades places with a
// reference. What does not change keeps its identity.
import { fromBase64 } from '@exodus/bytes/base64.js';
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { parseReference, storedValueOf, type ToolPart } from '#core';

/** A value of more characters than this is stored apart. */
const longestInline = 8192;
/** So much of a tool's output stays in its part, to be shown before the rest has come. */
const previewLength = 1000;

type Result = Pick<ToolPart, 'output' | 'liveOutput' | 'stored'>;

interface Changes {
  url(url: string): string;
  /** For a call that has ended, or the event that ends it. */
  result(result: Result): Result;
}

/** The fields that lead to files and calls, from what is oldest to what is newest. */
const holders = 'conversation shelved messages live queue message prompt parts files'.split(' ');

/** Changes each file and result in an event, a conversation, a message, a prompt or a list of them. */
function change<Value>(value: Value, changes: Changes): Value {
  if (Array.isArray(value)) {
    const items = value.map((item: unknown) => change(item, changes));
    return items.some((item, index) => item !== value[index]) ? (items as Value) : value;
  }
  if (typeof value !== 'object' || value === null) return value;
  let node = value as Record<string, unknown>;
  const set = (field: string, next: unknown): void => {
    if (next !== node[field]) node = { ...node, [field]: next };
  };
  for (const field of holders) if (node[field]) set(field, change(node[field], changes));
  if (typeof node.url === 'string' && 'mediaType' in node) set('url', changes.url(node.url));
  const hasEnded = node.type === 'tool' && /^(done|failed|interrupted)$/.test(String(node.state));
  return (hasEnded || node.stored ? changes.result(node) : node) as Value;
}

/** Takes the bytes of a value that is about to be replaced by this reference. */
export type Keep = (reference: string, bytes: Uint8Array, value: unknown) => void;

function referTo(value: unknown, bytes: Uint8Array, details: string, keep: Keep): string {
  const reference = `stored:${bytesToHex(sha256(bytes))}:${details}`;
  keep(reference, bytes, value);
  return reference;
}

/** The reference for a value, unless it is small. */
function referToJson(value: unknown, keep: Keep): string | undefined {
  const json = JSON.stringify(value) ?? '';
  if (json.length <= longestInline) return undefined;
  return referTo(value, new TextEncoder().encode(json), String(json.length), keep);
}

function referToFile(url: string, keep: Keep): string {
  if (url.length <= longestInline || !url.startsWith('data:')) return url;
  const header = /^data:[ -+\--~]{0,200};base64,/.exec(url)?.[0];
  const bytes = header && strictBase64(url.slice(header.length));
  if (bytes) return referTo(url, bytes, `${url.length}:${header}`, keep);
  // No other form could be written out again from its bytes just as it was, so it is kept as text.
  return referToJson(url, keep) ?? url;
}

function strictBase64(text: string): Uint8Array | undefined {
  try {
    return fromBase64(text, { padding: true });
  } catch {
    return undefined;
  }
}

/** A copy, since a slice of a string can keep the whole of it in memory. */
const excerpt = (text: string, start: number, end?: number): string =>
  structuredClone(text.slice(start, end).replace(/^\p{Surrogate}|\p{Surrogate}$/gu, ''));

/** A call's result with what is large cut short: the start of its output, the end of what it printed. */
export function referToResult<Held extends Result>(result: Held, keep: Keep): Held {
  const { output, liveOutput = '' } = result;
  const [ofOutput, ofLive] = [output, liveOutput].map((value) => referToJson(value, keep));
  if (!ofOutput && !ofLive) return result;
  const text = typeof output === 'string' ? output : JSON.stringify(output);
  return {
    ...result,
    ...(ofOutput && { output: `${excerpt(text, 0, previewLength)}…` }),
    ...(ofLive && { liveOutput: `…${excerpt(liveOutput, -previewLength)}` }),
    stored: {
      ...result.stored,
      ...(ofOutput && { output: ofOutput }),
      ...(ofLive && { liveOutput: ofLive }),
    },
  };
}

/** Puts a reference in the place of each large value. */
export const withReferences = <Value>(value: Value, keep: Keep): Value =>
  change(value, {
    url: (url) => referToFile(url, keep),
    result: (result) => referToResult(result, keep),
  });

/** The references that something holds, oldest first. */
export function referencesIn(value: unknown): string[] {
  const found: unknown[] = [];
  change(value, {
    url: (url) => (found.push(url), url),
    result: (result) => (found.push(result.stored?.output, result.stored?.liveOutput), result),
  });
  return found.filter((url): url is string => typeof url === 'string' && !!parseReference(url));
}

/** Values by their references. */
export type Values = Map<string, unknown>;

/** Puts back those values that are at hand. */
export const withValues = <Value>(value: Value, values: Values): Value =>
  change(value, {
    url: (url) => (values.get(url) as string | undefined) ?? url,
    result(result) {
      const { stored = {}, ...whole } = result;
      const fields = Object.entries(stored);
      if (!result.stored || fields.some(([, reference]) => !values.has(reference))) return result;
      return {
        ...whole,
        ...Object.fromEntries(fields.map(([name, to]) => [name, values.get(to)])),
      };
    },
  });

/** Reads one session's stored bytes by their hash. */
export type ReadBytes = (hash: string) => Promise<Uint8Array | undefined>;

const readsAtOnce = 8;

/** Adds to `values` those that it lacks. One that is missing from the store is left out. */
export async function readValues(
  references: readonly string[],
  read: ReadBytes,
  values: Values = new Map(),
): Promise<Values> {
  const waiting = new Set(references.filter((reference) => !values.has(reference))).values();
  async function work(): Promise<void> {
    for (const url of waiting) {
      const reference = parseReference(url);
      const bytes = reference && (await read(reference.hash));
      if (bytes) values.set(url, storedValueOf(reference, bytes));
    }
  }
  await Promise.all(Array.from({ length: readsAtOnce }, work));
  return values;
}

/** A conversation, a message or an event with all its files and results written out. */
export const restore = async <Value>(value: Value, read: ReadBytes): Promise<Value> =>
  withValues(value, await readValues(referencesIn(value), read));
