// An archive has no way to refuse a stale write, so each save first reads what is there and joins
// it with its own. `base` is what this page last knew, which tells who has changed what.
import type { NewMessage, Prompt } from '#core';
import type { SavedSession } from './archive.js';

const byKey = ([a]: [string, unknown], [b]: [string, unknown]): number => (a < b ? -1 : 1);

/** With sorted keys, since a database may reorder them. */
const canonical = (value: unknown): string =>
  JSON.stringify(value, (_, inner: unknown) =>
    inner?.constructor === Object ? Object.fromEntries(Object.entries(inner).sort(byKey)) : inner,
  );

export const isSame = (a: unknown, b: unknown): boolean => a === b || canonical(a) === canonical(b);

const byId = <Item extends { id: string }>(list: readonly Item[] = []): Map<string, Item> =>
  new Map(list.map((item) => [item.id, item]));

/** Each field is ours if we have changed it, and otherwise theirs. */
function mergeFields<Fields extends object>(
  base: Fields | undefined,
  ours: Fields,
  theirs: Fields,
): Fields {
  const names = Object.keys({ ...theirs, ...ours }) as (keyof Fields)[];
  const fields = names.map((name) => [
    name,
    isSame(base?.[name], ours[name]) ? theirs[name] : ours[name],
  ]);
  return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
}

/** A reply that its own page saw to the end beats one that another page took for cut off. */
function mergeMessage(
  base: NewMessage | undefined,
  ours: NewMessage,
  theirs: NewMessage,
): NewMessage {
  const isStale = ours.outcome && !theirs.outcome;
  const isBetter = theirs.outcome === 'done' && ours.outcome !== 'done';
  const { feedback, ...message } = isBetter || (!isStale && isSame(base, ours)) ? theirs : ours;
  const rated = isSame(base?.feedback, ours.feedback) ? theirs : ours;
  return rated.feedback ? { ...message, feedback: rated.feedback } : message;
}

/** Two pages that each added a message in the same place have both called it the first version. */
function renumbered(messages: readonly NewMessage[]): NewMessage[] {
  const counts = new Map<NewMessage['parentId'], number>();
  const places = new Map<string, number>();
  const byAge = (a: NewMessage, b: NewMessage): number =>
    (a.createdAt ?? 0) - (b.createdAt ?? 0) || (a.version ?? 0) - (b.version ?? 0);
  for (const { id, parentId } of [...messages].sort(byAge)) {
    const place = counts.get(parentId) ?? 0;
    places.set(id, place);
    counts.set(parentId, place + 1);
  }
  return messages.map(({ version, ...message }) => {
    const place = places.get(message.id);
    return place ? { ...message, version: place } : message;
  });
}

const tipOf = (saved: SavedSession | undefined): string | undefined => saved?.messages.at(-1)?.id;

function mergeMessages(
  base: SavedSession | undefined,
  ours: SavedSession,
  theirs: SavedSession,
): Map<string, NewMessage> {
  const before = byId(base?.messages);
  const merged = byId(theirs.messages);
  // Only a live reply can go again: it may take the server's id, or end with nothing said.
  const wasLive = base?.run && tipOf(base);
  if (wasLive && !merged.get(wasLive)?.outcome && !byId(ours.messages).has(wasLive)) {
    merged.delete(wasLive);
  }
  for (const message of ours.messages) {
    const other = merged.get(message.id);
    merged.set(message.id, other ? mergeMessage(before.get(message.id), message, other) : message);
  }
  return merged;
}

function mergeQueue(
  base: SavedSession | undefined,
  ours: SavedSession,
  theirs: SavedSession,
): Prompt[] {
  const [before, mine, others] = [base, ours, theirs].map((side) =>
    Object.fromEntries(byId(side?.queue)),
  );
  const merged = mergeFields(before, mine ?? {}, others ?? {});
  const order = new Set([...(theirs.queue ?? []), ...(ours.queue ?? [])].map(({ id }) => id));
  return [...order].flatMap((id) => (Object.hasOwn(merged, id) && merged[id]) || []);
}

/** Loses the work of neither page. Messages that both added in one place become two branches. */
export function mergeSaved(
  base: SavedSession | undefined,
  ours: SavedSession,
  theirs: SavedSession,
): SavedSession {
  const messages = mergeMessages(base, ours, theirs);
  const hasMoved = ours.run || base?.run || tipOf(base) !== tipOf(ours);
  const leader = hasMoved ? ours : theirs;
  const tip = messages.get(tipOf(leader) ?? '');
  const others = [...messages.values()].filter((message) => message !== tip);
  const { run, ...fields } = mergeFields(base, ours, theirs);
  return {
    ...fields,
    messages: renumbered(tip ? [...others, tip] : others),
    ...(leader.run && !tip?.outcome
      ? { run: leader.run, activity: leader.activity }
      : { activity: 'idle' }),
    queue: mergeQueue(base, ours, theirs).filter(({ id }) => !messages.has(id)),
    info: mergeFields(base?.info, ours.info ?? {}, theirs.info ?? {}),
    updatedAt: Math.max(ours.updatedAt ?? 0, theirs.updatedAt ?? 0),
  };
}

/** `read`, unless it lacks settled messages that were stored before. Messages are never removed. */
export function withMessagesOf(known: SavedSession, read: SavedSession): SavedSession {
  const held = byId(read.messages);
  const settled = known.run ? known.messages.slice(0, -1) : known.messages;
  return settled.every(({ id }) => held.has(id)) ? read : mergeSaved(undefined, known, read);
}
