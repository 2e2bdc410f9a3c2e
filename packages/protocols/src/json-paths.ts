import { isObject, objects, object } from './json.js';

/** Numbers index arrays, and make one where there is nothing yet. */
export type Path = readonly (string | number)[];

export function valueAt(root: unknown, path: Path): unknown {
  return path.reduce<unknown>(
    (value, key) =>
      typeof value === 'object' && value !== null && Object.hasOwn(value, key)
        ? (value as Record<string, unknown>)[key]
        : undefined,
    root,
  );
}

type Change = 'set' | 'insert' | 'remove';

/** A copy with one place changed. It shares all that is off the path. */
export function changedAt(root: unknown, path: Path, change: Change, value?: unknown): unknown {
  const [key, ...rest] = path;
  if (key === undefined) return value;
  const own = rest.length > 0 ? 'set' : change;
  const child = changedAt(valueAt(root, [key]), rest, change, value);
  if (Array.isArray(root) || (typeof key === 'number' && !isObject(root))) {
    const items: unknown[] = Array.isArray(root) ? [...root] : [];
    const index = key === '-' ? items.length : Number(key);
    items.splice(index, own === 'insert' ? 0 : 1, ...(own === 'remove' ? [] : [child]));
    return items;
  }
  // A computed key makes an own property even of `__proto__`.
  const fields = { ...object(root), [key]: child };
  if (own === 'remove') Reflect.deleteProperty(fields, key);
  return fields;
}

const pathOfPointer = (pointer: unknown): Path =>
  String(pointer)
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));

/** Applies an RFC 6902 patch, leaving the original as it was. Throws if the patch does not hold. */
export function applyPatch(original: unknown, patch: unknown): unknown {
  return objects(patch).reduce((root, { op, path: pointer, from, value }) => {
    const path = pathOfPointer(pointer);
    if (op === 'add') return changedAt(root, path, 'insert', value);
    if (op === 'replace') return changedAt(root, path, 'set', value);
    if (op === 'remove') return changedAt(root, path, 'remove');
    if (op === 'copy' || op === 'move') {
      const source = pathOfPointer(from);
      const rest = op === 'move' ? changedAt(root, source, 'remove') : root;
      return changedAt(rest, path, 'insert', valueAt(root, source));
    }
    if (op === 'test' && JSON.stringify(valueAt(root, path)) === JSON.stringify(value)) return root;
    throw new Error(`the patch operation "${String(op)}" failed at ${String(pointer)}`);
  }, original);
}
