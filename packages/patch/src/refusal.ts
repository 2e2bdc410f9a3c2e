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
