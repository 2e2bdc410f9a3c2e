// Of decisions on one patch that are made at once, as in two tabs, exactly one wins.
import { CommandError, type Patch } from '#core';
import { isApplied } from './ledger.js';

export type Verb = 'apply' | 'reject' | 'undo';

/** A rejection is over so soon that an Apply which set out with it may arrive afterwards. */
const rejectionStandsMs = 1000;

const isOpen = (status: string): boolean => status === 'pending' || status === 'failed';

/** Tells a decision that crossed another from one that was made in knowledge of it. */
export class Referee {
  /** Each patch's status before its last decision, and until when a sender may know no other. */
  readonly #earlier = new Map<string, { status: string; until: number }>();

  /** For a command that has just arrived and does not say: the status that its sender knew of. */
  seenOf({ id, status }: Patch): string {
    const earlier = this.#earlier.get(id);
    return earlier && Date.now() < earlier.until ? earlier.status : status;
  }

  /** Carries out a decision, unless the patch has gone another way since it was `seen`. */
  async judge(patch: Patch, verb: Verb, seen: string, decide: () => Promise<void>): Promise<void> {
    const { id, number, status } = patch;
    const isDone = {
      apply: isApplied(patch),
      reject: status === 'rejected',
      undo: status === 'undone',
    };
    if (isDone[verb]) return decide();
    if (status !== seen && !(isOpen(status) && isOpen(seen))) {
      const outcome = status === 'failed' ? 'failed' : `was ${status.replace('-', ' ')}`;
      throw new CommandError(
        'conflict',
        `Patch #${number} ${outcome} a moment ago, so this was not done.`,
      );
    }
    const earlier = { status, until: Infinity };
    this.#earlier.set(id, earlier);
    try {
      await decide();
    } finally {
      earlier.until = verb === 'reject' ? Date.now() + rejectionStandsMs : 0;
    }
  }
}
