import type { Usage } from '#core';

/** Per million tokens. */
export interface Prices {
  readonly input: number;
  readonly output: number;
  readonly cachedInput?: number;
  /** An ISO 4217 code. USD by default. */
  readonly currency?: string;
}

export function costOf(usage: Usage, prices: Prices): Usage['cost'] {
  const { inputTokens = 0, cachedInputTokens = 0, outputTokens = 0 } = usage;
  const { input, output, cachedInput = input, currency = 'USD' } = prices;
  const total =
    (inputTokens - cachedInputTokens) * input +
    cachedInputTokens * cachedInput +
    outputTokens * output;
  return { amount: total / 1e6, currency };
}
