// A page may be denied storage, or run out of it. The workbench then simply forgets.

type Area = 'localStorage' | 'sessionStorage';

const prefix = 'liveturn:v1:';

export function load(area: Area, key: string): unknown {
  try {
    return JSON.parse(window[area].getItem(prefix + key) ?? 'null');
  } catch {
    return null;
  }
}

/** Saving undefined removes the key. */
export function save(area: Area, key: string, value: unknown): void {
  try {
    if (value === undefined) window[area].removeItem(prefix + key);
    else window[area].setItem(prefix + key, JSON.stringify(value));
  } catch {
    // See above.
  }
}
