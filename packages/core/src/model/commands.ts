import type { Answer } from './asks.js';
import type { Feedback, Prompt, SessionInfo } from './conversation.js';
import type { PageOffer } from './page.js';
import type { PatchCommand } from './patches.js';

/** What a view can ask of a host. Plain JSON. One that can lead to a request may carry `page`. */
export type Command =
  | { type: 'send'; prompt: Prompt; page?: PageOffer }
  /** With a `runId`, a stop that arrives late cannot hit the next run. */
  | { type: 'stop'; runId?: string }
  | { type: 'answer'; askId: string; answer: Answer; page?: PageOffer }
  /** Takes a call of a page's tool for the page that names itself `by`, or hands it back unrun. */
  | { type: 'ask.claim' | 'ask.release'; askId: string; by: string }
  /** Writes another version of a reply; by default, of the last one. */
  | { type: 'regenerate'; messageId?: string; page?: PageOffer }
  /**
   * Starts a run with no new prompt: to rejoin one that a backend is still streaming, or to go on
   * from a last reply that its runner has marked as resumable.
   */
  | { type: 'resume'; page?: PageOffer }
  /** Keeps a queued prompt back, as while it is being edited, or lets it go. */
  | { type: 'queue.hold'; promptId: string; held: boolean }
  /**
   * Also ends a hold. `keep` says of each of the prompt's files whether it stays. It counts only while
   * there are just so many files, so that a repeat removes no more.
   */
  | { type: 'queue.edit'; promptId: string; text: string; keep?: readonly boolean[] }
  | { type: 'queue.remove'; promptId: string }
  /** Offers a queued prompt to the run that is going, as `steer` on a prompt does. */
  | { type: 'queue.steer'; promptId: string }
  /** Ends a pause, and every hold. */
  | { type: 'queue.resume'; page?: PageOffer }
  | { type: 'branch.select'; messageId: string }
  /** Starts no run. A null rating takes the feedback back. */
  | { type: 'feedback'; messageId: string; rating: Feedback['rating'] | null; comment?: string }
  /** Asks for the messages just before this one, or with a `path`, for steps that it has `omitted`. */
  | { type: 'history.load'; before: string; path?: readonly string[] }
  | { type: 'session.update'; info: Pick<SessionInfo, 'title' | 'agent' | 'model'> }
  /** Changes `info.state`. With `base`, the state that was edited, what has changed since is kept. */
  | { type: 'state.set'; state: unknown; base?: unknown }
  /** Gives one of `info.settings` one of its choices. */
  | { type: 'setting.choose'; settingId: string; value: string }
  | { type: 'loop.start'; number: number; prompt: string; intervalMs: number; budget: number }
  | { type: 'loop.control'; action: 'suspend' | 'resume' | 'kill' }
  | { type: 'loop.inject'; text: string }
  | PatchCommand;

/** A host's refusal of a command. The message is fit to show to the user. */
export class CommandError extends Error {
  override readonly name = 'CommandError';

  constructor(
    /** Such as `invalid`, `unsupported`, `busy`, `not-found`, `limit`, `storage` or `closed`. */
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}
