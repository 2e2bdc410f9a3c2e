/** A random id. `crypto.randomUUID` will not do, since pages served over plain HTTP lack it. */
export function createId(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(10));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}
