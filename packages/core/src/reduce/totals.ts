import type { Message, Usage } from '../model/conversation.js';
import type { Part } from '../model/parts.js';
import { defined } from './objects.js';
import { isText } from './part-list.js';
import { finishedPartsOf } from './recent-parts.js';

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

const isContent = (part: Part): boolean => (isText(part) ? part.text !== '' : part.type !== 'step');

/** Whether there is anything to show. A step mark or an empty text is nothing. */
export function hasContent(message: Message): boolean {
  return finishedPartsOf(message).some(isContent) || message.parts.some(isContent);
}
