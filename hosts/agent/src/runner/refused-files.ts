// One file that a provider refuses would fail every later request too. This finds that file, and
// keeps it out from then on. The record is a notice, so it follows branches and restarts.
import type { AgentEvent, FilePart, Message } from '#core';
import type { ModelError } from '../models/model.js';

/** An image or a PDF of the user's. Other files are sent as text. */
export interface SentFile {
  readonly key: string;
  readonly part: FilePart;
  /** No model call has been answered since it was attached. */
  readonly isNew: boolean;
}

const keyOf = (message: Message, part: FilePart): string => `${message.id}/${part.id}`;
const nameOf = ({ name, mediaType }: FilePart): string => JSON.stringify(name ?? mediaType);

/** The files of `messages` that are still in `context`, oldest first. */
export function sentFiles(messages: readonly Message[], context: readonly Message[]): SentFile[] {
  const sent = new Set(context.flatMap(({ parts }) => parts));
  const answered = messages.findLastIndex(({ parts }) => parts.some(({ type }) => type === 'step'));
  return messages.flatMap((message, index) =>
    message.parts.flatMap((part) =>
      message.role === 'user' &&
      part.type === 'file' &&
      /^image\/|\/pdf\b/i.test(part.mediaType) &&
      sent.has(part)
        ? { key: keyOf(message, part), part, isNew: index > answered }
        : [],
    ),
  );
}

export const refusedKeys = (messages: readonly Message[]): string[] =>
  messages.flatMap(({ parts }) =>
    parts.flatMap(({ native }) => (native?.liveturn?.refusedFile as string | undefined) ?? []),
  );

/** Puts a line that names it in the place of each of these files. */
export function withoutFiles(
  messages: readonly Message[],
  keys: readonly string[],
): readonly Message[] {
  if (keys.length === 0) return messages;
  return messages.map((message) => ({
    ...message,
    parts: message.parts.map((part) =>
      part.type === 'file' && keys.includes(keyOf(message, part))
        ? {
            type: 'text',
            id: part.id,
            text: `[The attached file ${nameOf(part)} was refused by the provider, and is left out.]`,
          }
        : part,
    ),
  }));
}

export const refusalNotice = ({ key, part }: SentFile, reason: string): AgentEvent => ({
  type: 'notice',
  level: 'warning',
  topic: 'attachment',
  text: `The provider refused ${nameOf(part)}, so the model is given only its name.`,
  detail: reason,
  native: { liveturn: { refusedFile: key } },
});

/** The most sets that are tried from each group of suspects. A refused request costs nothing. */
const mostGuesses = 20;

function* subsets<Item>(items: readonly Item[], size: number): Generator<Item[]> {
  if (size === 0) return yield [];
  for (const [index, item] of items.entries())
    for (const rest of subsets(items.slice(index + 1), size - 1)) yield [item, ...rest];
}

function smallestSets(files: readonly SentFile[]): SentFile[][] {
  const sets: SentFile[][] = [];
  for (let size = 1; size < files.length; size++)
    for (const set of subsets(files, size))
      if (sets.push(set) >= mostGuesses) return [...sets, [...files]];
  return files.length > 0 ? [...sets, [...files]] : [];
}

const growingSets = (files: readonly SentFile[]): SentFile[][] =>
  files.map((_, index) => files.slice(0, index + 1));

/**
 * Sets of files to leave out in turn, when a refusal does not say which file it means. The first
 * set that gets an answer is blamed, so the likeliest and the smallest come first.
 */
export function suspects(
  files: readonly SentFile[],
  { status, message }: ModelError,
): SentFile[][] {
  if (status === 413)
    return growingSets(files.toSorted((a, b) => b.part.url.length - a.part.url.length));
  if (/many.image|too many|at most \d+ image|number of images/i.test(message))
    return growingSets(files);
  const newestFirst = files.toReversed();
  const fresh = newestFirst.filter(({ isNew }) => isNew);
  const others = smallestSets(newestFirst).filter((set) => set.some(({ isNew }) => !isNew));
  return [...smallestSets(fresh), ...others];
}
