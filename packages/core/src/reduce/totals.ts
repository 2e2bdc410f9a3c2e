import type { Message, Usage } from '../model/conversation.js';
import { defined } from './objects.js';

/** Sums two usages. A field that neither has stays absent. */
export function addUsage(total: Usage | undefined, added: Usage): Usage {
  const sum = (field: Exclude<keyof Usage, 'cost'>): number | undefined =>
    added[field] === undefined ? total?.[field] : (total?.[field] ?? 0) + added[field];
  return defined({
    inputTokens: sum('inputTokens'),
    cachedInputTokens: sum('cachedInputTokens'),
    cacheWriteTokens: sum('cacheWriteTokens'),
    outputTokens: sum('outputTokens'),
    reasoningTokens: sum('reasoningTokens'),
    cost: added.cost
      ? { currency: added.cost.currency, amount: (total?.cost?.amount ?? 0) + added.cost.amount }
      : total?.cost,
  });
}

/** Whether there is anything to show. A step mark or an empty text is nothing. */
export function hasContent({ parts }: Message): boolean {
  return parts.some((part) =>
    part.type === 'text' || part.type === 'thinking' ? part.text !== '' : part.type !== 'step',
  );
}
