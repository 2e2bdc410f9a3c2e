/** Waits for a condition, never for a time. Gives what the condition returned. */
export async function until<T>(
  condition: () => T | Promise<T>,
  what = String(condition),
  patienceMs = 25_000,
) {
  const deadline = Date.now() + patienceMs;
  for (;;) {
    const result = await condition();
    if (result) return result as NonNullable<T>;
    if (Date.now() > deadline) throw new Error(`Gave up waiting for: ${what}`);
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
}

/** The error that a promise rejects with. */
export const refusal = (promise: Promise<unknown>) =>
  promise.then(
    () => Promise.reject(new Error('It was accepted.')),
    (error) => error,
  );
