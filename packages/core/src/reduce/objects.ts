import type { Stamp } from '../model/events.js';
import type { Native } from '../model/parts.js';

/** Leaves out undefined fields, so that state equals its own JSON and a spread overwrites nothing. */
export function defined<T extends object>(fields: T): T {
  const result: Partial<T> = {};
  for (const key in fields) if (fields[key] !== undefined) result[key] = fields[key];
  return result as T;
}

/** A spread, for what runs at every delta. V8 is slow to spread what a spread has made. */
export function changed<T extends object>(target: T, fields: Partial<T>): T {
  return Object.assign({}, target, fields);
}

type Envelope = Stamp & { readonly parentCallId?: string };
type Bare<Event> = Event extends unknown ? Omit<Event, keyof Envelope> : never;

/** What an event says of its part, with any fields that only a newer host knows. */
export function withoutEnvelope<Event extends Envelope>(event: Event): Bare<Event> {
  const { epoch, seq, time, runId, parentCallId, ...fields } = event;
  return fields as Bare<Event>;
}

export function withNative<T extends { native?: Native }>(target: T, added: Native | undefined): T {
  if (!added) return target;
  const merged = Object.entries(added).map(
    ([protocol, fields]) =>
      [protocol, { ...target.native?.[protocol], ...defined(fields) }] as const,
  );
  return { ...target, native: { ...target.native, ...Object.fromEntries(merged) } };
}

export function replaceAt<T>(items: readonly T[], index: number, item: T): readonly T[] {
  if (items[index] === item) return items;
  const copy = items.slice();
  copy[index] = item;
  return copy;
}

/** Like `map`, but returns the same array if no item changed. */
export function mapKeeping<T>(items: readonly T[], change: (item: T) => T): readonly T[] {
  const mapped = items.map(change);
  return mapped.some((item, index) => item !== items[index]) ? mapped : items;
}

/** Replaces the item that has the same id, or appends. */
export function put<T extends { id: string }>(items: readonly T[], item: T): readonly T[] {
  const index = items.findIndex(({ id }) => id === item.id);
  return index < 0 ? [...items, item] : replaceAt(items, index, item);
}
