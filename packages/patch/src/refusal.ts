export type RefusalReason =
  | 'no-match'
  | 'ambiguous'
  | 'already-exists'
  | 'no-file-named'
  | 'outside-root'
  | 'protected'
  | 'no-changes'
  | 'malformed'
  | 'unsupported'
  | 'unreadable'
  | 'too-large'
  | 'changed';

/** Why a patch or a file is left alone. Its message is written for the user. */
export class Refusal extends Error {
  constructor(
    readonly reason: RefusalReason,
    message: string,
  ) {
    super(message);
  }
}

export interface Refused {
  readonly ok: false;
  readonly reason: RefusalReason;
  readonly message: string;
}

/** Turns a thrown refusal into a result. Any other error is a fault, and is thrown on. */
export function toRefused(error: unknown): Refused {
  if (!(error instanceof Refusal)) throw error;
  return { ok: false, reason: error.reason, message: error.message };
}
