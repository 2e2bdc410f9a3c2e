// Backends send null, omit fields and change their types. These read a field without ever throwing.

export type Fields = Readonly<Record<string, unknown>>;

export const isObject = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const noFields: Fields = {};

export const object = (value: unknown): Fields => (isObject(value) ? value : noFields);

export const objects = (value: unknown): Fields[] =>
  Array.isArray(value) ? value.filter(isObject) : [];

/** A string with something in it. */
export const string = (value: unknown): string | undefined =>
  typeof value === 'string' && value !== '' ? value : undefined;

export const number = (value: unknown): number | undefined =>
  Number.isFinite(value) ? (value as number) : undefined;

/** An identifier, which some servers send as a number. */
export const identifier = (value: unknown): string | undefined =>
  string(value) ?? number(value)?.toString();

/** The sum of those values that are numbers, if any is. */
export function sum(...values: unknown[]): number | undefined {
  const numbers = values.filter((value): value is number => number(value) !== undefined);
  return numbers.length > 0 ? numbers.reduce((total, value) => total + value) : undefined;
}

/** Looks up a key that came from outside, so that `constructor` finds nothing. */
export function lookUp<T>(table: Readonly<Record<string, T>>, key: unknown): T | undefined {
  return typeof key === 'string' && Object.hasOwn(table, key) ? table[key] : undefined;
}

/** Undefined if the text is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export const stringify = (value: unknown): string =>
  typeof value === 'string' ? value : (JSON.stringify(value) ?? '');

/** Leaves out undefined fields. */
export function compact<T extends object>(fields: T): T {
  const kept: Partial<T> = {};
  for (const key in fields) if (fields[key] !== undefined) kept[key] = fields[key];
  return kept as T;
}

/** The fields that are defined, or undefined if none is. */
export function unlessEmpty<T extends object>(fields: T): T | undefined {
  const kept = compact(fields);
  return Object.keys(kept).length > 0 ? kept : undefined;
}
