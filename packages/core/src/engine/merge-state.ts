// Joins two changes that were made to one shared state, each without sight of the other.

type Fields = Readonly<Record<string, unknown>>;
type Keyed = Map<string, unknown>;
type List = readonly unknown[];

const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const entriesOf = (value: object): Keyed => new Map(Object.entries(value));

/** Equal as JSON, whatever the order of the keys, which a backend need not keep. */
function isSame(one: unknown, other: unknown): boolean {
  if (one === other || !one || !other || typeof one !== 'object') return one === other;
  if (typeof other !== 'object' || Array.isArray(one) !== Array.isArray(other)) return false;
  const [first, second] = [entriesOf(one), entriesOf(other)];
  return [...new Set([...first.keys(), ...second.keys()])].every((key) =>
    isSame(first.get(key), second.get(key)),
  );
}

/** A list's items by their `id`, unless one lacks it or shares it. */
function byId(list: List): Keyed | undefined {
  const items = new Map(
    list.flatMap((item) =>
      isFields(item) && item.id != null ? [[String(item.id), item] as const] : [],
    ),
  );
  return items.size === list.length ? items : undefined;
}

/** The stretch of `base` that a list has changed, and what it has there. */
function changeOf(base: List, list: List): { from: number; to: number; items: List } {
  const shorter = Math.min(base.length, list.length);
  let from = 0;
  let after = 0;
  while (from < shorter && isSame(base[from], list[from])) from++;
  while (from + after < shorter && isSame(base.at(-1 - after), list.at(-1 - after))) after++;
  return { from, to: base.length - after, items: list.slice(from, list.length - after) };
}

/** Gives nothing if both have changed the same stretch. */
function mergeByPlace(base: List, ours: List, theirs: List): List | undefined {
  const [mine, other] = [changeOf(base, ours), changeOf(base, theirs)];
  const [first, second] = other.to <= mine.from ? [other, mine] : [mine, other];
  if (first.to > second.from) return undefined;
  return [
    ...base.slice(0, first.from),
    ...first.items,
    ...base.slice(first.to, second.from),
    ...second.items,
    ...base.slice(second.to),
  ];
}

/**
 * Keeps both sides' changes to `base`. Where both have changed one value, `ours` stands and
 * `onConflict` is told. Lists are matched by their items' `id`, and otherwise by place.
 */
export function mergeState(
  base: unknown,
  ours: unknown,
  theirs: unknown,
  onConflict?: (path: string) => void,
  path = '',
): unknown {
  if (isSame(base, ours)) return theirs;
  if (isSame(base, theirs) || isSame(ours, theirs)) return ours;
  const mergeKeys = (
    was: Keyed,
    mine: Keyed,
    other: Keyed,
    order: Iterable<string>,
  ): [string, unknown][] =>
    [...new Set([...order, ...mine.keys(), ...other.keys()])]
      .map((key): [string, unknown] => [
        key,
        mergeState(was.get(key), mine.get(key), other.get(key), onConflict, `${path}/${key}`),
      ])
      .filter(([, value]) => value !== undefined);

  if (isFields(ours) && isFields(theirs)) {
    return Object.fromEntries(
      mergeKeys(entriesOf(isFields(base) ? base : {}), entriesOf(ours), entriesOf(theirs), []),
    );
  }
  if (Array.isArray(ours) && Array.isArray(theirs)) {
    const list: List = Array.isArray(base) ? base : [];
    const [was, mine, other] = [list, ours, theirs].map(byId);
    if (was && mine && other) {
      // Their order holds, unless we have moved an item, or put a new one before an old one.
      const kept = [...was.keys()].filter((id) => mine.has(id));
      const hasMoved = !isSame([...mine.keys()].slice(0, kept.length), kept);
      return mergeKeys(was, mine, other, hasMoved ? [] : other.keys()).map(([, item]) => item);
    }
    const merged = mergeByPlace(list, ours, theirs);
    if (merged) return merged;
  }
  onConflict?.(path || '/');
  return ours;
}
