import type { FinishReason } from '#core';
import { lookUp } from '../../json.js';

const finishReasons: Record<string, FinishReason> = {
  stop: 'stop',
  length: 'length',
  'tool-calls': 'tool-calls',
  'content-filter': 'refusal',
};

export const finishReasonOf = (reason: unknown): FinishReason | undefined =>
  reason ? (lookUp(finishReasons, reason) ?? 'other') : undefined;
