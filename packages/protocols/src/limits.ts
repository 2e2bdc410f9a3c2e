/** Beyond these, a run fails at once and names the limit. Sizes count UTF-16 code units. */
export const limits = {
  /** One event, or one whole JSON reply. It leaves room for a large image in base64. */
  eventLength: 32_000_000,
  toolInputLength: 16_000_000,
  /** Milliseconds without a byte, unless `silenceTimeout` says otherwise. */
  silence: 300_000,
  /** How many requests one run may make to answer approvals and client tools. */
  requestsPerRun: 100,
} as const;

/** Ends a run at once. Anything else that a decoder throws only skips one event. */
export class FatalError extends Error {
  readonly code: string;

  constructor(code: 'limit' | 'format' | 'load' | 'unknown-format', message: string) {
    super(message);
    this.code = code;
  }
}

export class LimitError extends FatalError {
  constructor(subject: string, limit: number) {
    super(
      'limit',
      `${subject} is longer than the limit of ${limit.toLocaleString('en')} characters.`,
    );
  }
}

export function checkEventLength(length: number): void {
  if (length > limits.eventLength) throw new LimitError('One event', limits.eventLength);
}
