import type { Usage } from '#core';

/** Per million tokens. */
export interface Prices {
  readonly input: number;
  readonly output: number;
  /** Input that is read from the cache. By default, as much as other input. */
  readonly cachedInput?: number;
  /** Input that is written to the cache. By default 1.25 times other input, as at Anthropic. */
  readonly cacheWrite?: number;
  /** An ISO 4217 code. USD by default. */
  readonly currency?: string;
}

export function costOf(usage: Usage, prices: Prices): Usage['cost'] {
  const { inputTokens = 0, cachedInputTokens = 0, cacheWriteTokens = 0, outputTokens = 0 } = usage;
  const {
    input,
    output,
    cachedInput = input,
    cacheWrite = 1.25 * input,
    currency = 'USD',
  } = prices;
  const total =
    (inputTokens - cachedInputTokens - cacheWriteTokens) * input +
    cacheWriteTokens * cacheWrite +
    cachedInputTokens * cachedInput +
    outputTokens * output;
  return { amount: total / 1e6, currency };
}
