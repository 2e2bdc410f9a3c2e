// Gives each call of a page's tool to one page, however many show the session. Who holds a claim needs no
// storage, since a restart ends a run that has one.
import type { Answer } from '../model/asks.js';
import { CommandError } from '../model/commands.js';

export const renewalMs = 5000;
/** Well over a minute, which is how seldom a browser may run the timers of a hidden tab. */
const lapseMs = 90_000;

/** A tool may have acted before its page went away, so no other page runs it again. */
export const abandoned: Answer = {
  error: 'The page was closed while this tool ran, so it may or may not have taken effect.',
};

export class Claims {
  readonly #held = new Map<string, { by: string; timer: ReturnType<typeof setTimeout> }>();
  readonly #onLapse: (askId: string) => void;

  constructor(onLapse: (askId: string) => void) {
    this.#onLapse = onLapse;
  }

  /** Grants or renews a claim, or throws if another page has it. */
  claim(askId: string, by: string): void {
    const held = this.#held.get(askId);
    if (held && held.by !== by) throw new CommandError('busy', 'Another page runs this tool.');
    clearTimeout(held?.timer);
    this.#held.set(askId, { by, timer: setTimeout(() => this.#onLapse(askId), lapseMs) });
  }

  /** With `by`, only if that page holds it. Returns whether it was released. */
  release(askId: string, by?: string): boolean {
    const held = this.#held.get(askId);
    if (!held || (by !== undefined && held.by !== by)) return false;
    clearTimeout(held.timer);
    return this.#held.delete(askId);
  }

  releaseAll(): void {
    for (const askId of this.#held.keys()) this.release(askId);
  }
}
