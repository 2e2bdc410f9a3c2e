import { limits } from './limits.js';

/**
 * Whether `JSON.stringify` can be trusted with a value. It throws on a cycle, a BigInt or very deep
 * nesting, and one such value in a session would keep all of it from being sent or stored.
 */
export function isPlainJson(value: unknown, depthLeft: number = limits.jsonDepth): boolean {
  if (typeof value !== 'object' || value === null) return typeof value !== 'bigint';
  if (depthLeft === 0) return false;
  for (const key in value) {
    if (!isPlainJson((value as Record<string, unknown>)[key], depthLeft - 1)) return false;
  }
  return true;
}
