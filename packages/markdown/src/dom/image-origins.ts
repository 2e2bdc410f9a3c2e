/** The origins whose images load without a click. */

const allowed = new Set<readonly string[]>();

/**
 * Lets images from these origins load without a click, in messages drawn from now on.
 * Returns a function that takes the permission back.
 */
export function allowImagesFrom(...origins: string[]): () => void {
  const entry = origins.map((origin) => {
    if (/^https?:\/\/[^*]+$/i.test(origin)) return new URL(origin).origin;
    throw new TypeError(`allowImagesFrom needs origins like https://example.com, not "${origin}".`);
  });
  allowed.add(entry);
  return () => void allowed.delete(entry);
}

export const isAllowedOrigin = (origin: string): boolean =>
  [...allowed].some((origins) => origins.includes(origin));
