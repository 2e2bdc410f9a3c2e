import { lookUp, object, string, type Fields } from '../../json.js';

/** Numbers index arrays, and make one where there is nothing yet. */
type Path = readonly (string | number)[];

/** A copy with the value at one path changed. */
function updatedAt(
  root: unknown,
  [key, ...rest]: Path,
  update: (old: unknown) => unknown,
): unknown {
  if (key === undefined) return update(root);
  if (typeof key === 'string') {
    // A computed key makes an own property even of `__proto__`.
    return { ...object(root), [key]: updatedAt(lookUp(object(root), key), rest, update) };
  }
  const items: unknown[] = Array.isArray(root) ? [...root] : [];
  items.splice(key, 1, updatedAt(items[key], rest, update));
  return items;
}

function pathOf(jsonPath: unknown): Path {
  const steps = String(jsonPath).matchAll(/\.([^.[]+)|\[(\d+)\]|\[(['"])(.*?)\3\]/g);
  return Array.from(steps, ([, name, index, , quoted]) => name ?? quoted ?? Number(index));
}

const isIndex = (key: Path[number]): boolean => typeof key === 'number';
const label = (key: Path[number]): string => (isIndex(key) ? '' : `${JSON.stringify(key)}:`);

/** Assembles arguments that stream as values at paths, and writes them as JSON for views to follow. */
export class PartialArgs {
  value: unknown = {};
  #path: Path = [];
  #inString = false;

  /** Takes one piece, and returns the JSON text that it adds. */
  add(piece: Fields): string {
    const path = pathOf(piece.jsonPath);
    const text = piece.stringValue;
    const isText = typeof text === 'string';
    const value = piece.numberValue ?? piece.boolValue ?? null;
    this.value = updatedAt(this.value, path, (old) =>
      isText ? (string(old) ?? '') + text : value,
    );

    const continues = isText && this.#inString && String(path) === String(this.#path);
    const opening = continues ? '' : this.#moveTo(path) + (isText ? '"' : '');
    this.#path = path;
    this.#inString = isText;
    return opening + (isText ? JSON.stringify(text).slice(1, -1) : JSON.stringify(value));
  }

  /** Closes what the last path opened, as far as the two differ, and opens the rest. */
  #moveTo(path: Path): string {
    const open = (key: Path[number]): string => (isIndex(key) ? '[' : '{') + label(key);
    if (this.#path.length === 0) return path.map(open).join('');
    const fork = path.findIndex((key, depth) => key !== this.#path[depth]);
    const depth = fork < 0 ? path.length - 1 : fork;
    const closers = this.#path.slice(depth + 1).map((key) => (isIndex(key) ? ']' : '}'));
    const openers = path.slice(depth).map((key, index) => (index === 0 ? label(key) : open(key)));
    return `${this.#inString ? '"' : ''}${closers.reverse().join('')},${openers.join('')}`;
  }
}
