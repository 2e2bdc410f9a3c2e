import type { EventOf } from '#core';
import { string } from '../json.js';

export const compactionNotice = (summary?: unknown): EventOf<'notice'> => ({
  type: 'notice',
  topic: 'compaction',
  text: 'Earlier messages were summarised.',
  detail: string(summary),
});

export const warning = (text: string, topic?: string): EventOf<'notice'> => ({
  type: 'notice',
  level: 'warning',
  topic,
  text,
});
