// Small values that the elements keep in the browser. A page may be denied storage, or run out of
// it, and they are then forgotten with the page. The prefix holds the version of their formats.

type Area = 'localStorage' | 'sessionStorage';

const prefix = 'liveturn:v1:';

/** What was stored, which the caller must check: anything on the site can write here. */
export function recall(area: Area, key: string): unknown {
  try {
    return JSON.parse(window[area].getItem(prefix + key) ?? 'null') ?? undefined;
  } catch {
    return undefined;
  }
}

/** Storing undefined removes the key. Returns whether the browser took it. */
export function remember(area: Area, key: string, value: unknown): boolean {
  try {
    // First, so that a value that does not fit leaves no older one in its place.
    window[area].removeItem(prefix + key);
    if (value !== undefined) window[area].setItem(prefix + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** The keys that begin with this text. */
export function keysFrom(area: Area, start: string): string[] {
  try {
    const keys = Object.keys(window[area]).filter((key) => key.startsWith(prefix + start));
    return keys.map((key) => key.slice(prefix.length));
  } catch {
    return [];
  }
}
