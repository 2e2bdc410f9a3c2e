import type { PlanPart } from '#core';
import { objects, string } from '../json.js';

export const planEntriesOf = (items: unknown): PlanPart['entries'] =>
  objects(items).map(({ content, text, status, completed }) => ({
    text: string(content ?? text) ?? '',
    status:
      completed === true || status === 'completed'
        ? 'done'
        : status === 'in_progress'
          ? 'in-progress'
          : 'pending',
  }));
