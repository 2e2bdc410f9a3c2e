// What the reader does to a patch: choices, comments and the decision. The card and the full view share it.
import type { Patch, PatchCommand } from '#core';
import { isLeftOut, parsePatch, withChoice, type FilePatch, type PatchPart } from '#patch';
import { seenIn } from '../diff-panel/review.js';
import type { ReviewQueue } from './review-queue.js';

export type Decision = 'apply' | 'reject' | 'allow-all';
export type Comment = NonNullable<Patch['comments']>[number];
type Choice = Extract<PatchCommand, { type: 'patch.choose' }>;

const none: readonly PatchPart[] = [];

export class Reviewer {
  /** Called before a decision, to keep a comment that is being written. False holds the decision back. */
  beforeDecision: (() => Promise<boolean>) | undefined;
  /** The patch that the host's refusal, if there is one, is about. */
  lastTouched: string | undefined;
  isBusy = false;
  /** Choices on their way to the host. They show at once, and go back if it refuses them. */
  readonly #sending = new Set<Choice>();
  /** What is left out of each patch, where no host keeps that. */
  readonly #kept = new Map<string, readonly PatchPart[]>();
  #parsed = { text: '', files: [] as readonly FilePatch[] };

  constructor(
    readonly queue: ReviewQueue,
    private readonly update: () => void,
  ) {}

  filesOf({ text }: Patch): readonly FilePatch[] {
    if (text !== this.#parsed.text) this.#parsed = { text, files: parsePatch(text) };
    return this.#parsed.files;
  }

  leftOutOf(patch: Patch): readonly PatchPart[] {
    return [...this.#sending]
      .filter(({ patchId }) => patchId === patch.id)
      .reduce<readonly PatchPart[]>(
        (leftOut, choice) => withChoice(leftOut, choice, this.filesOf(patch)),
        this.#kept.get(patch.id) ?? patch.leftOut ?? none,
      );
  }

  problemOf({ id, status, reason }: Patch): string | undefined {
    const refusal = this.lastTouched === id ? this.queue.chat.refusal : undefined;
    return refusal ?? (status === 'failed' ? reason : undefined);
  }

  async choose(patch: Patch, part: PatchPart, included: boolean): Promise<void> {
    const choice: Choice = { type: 'patch.choose', patchId: patch.id, part, included };
    if (this.queue.keepsMarks) {
      this.#sending.add(choice);
      await this.#send(patch, choice);
      this.#sending.delete(choice);
    } else {
      this.#kept.set(patch.id, withChoice(this.leftOutOf(patch), choice, this.filesOf(patch)));
    }
    this.update();
  }

  /** Returns whether the host has kept it. An empty text removes the comment. */
  comment(patch: Patch, { file, hunk, line, text }: Comment): Promise<boolean> {
    return this.#send(patch, { type: 'patch.comment', patchId: patch.id, file, hunk, line, text });
  }

  can(patch: Patch, decision: Decision): boolean {
    if (this.isBusy || patch.writing) return false;
    const leftOut = this.leftOutOf(patch);
    if (decision === 'reject' || leftOut.length === 0) return true;
    return this.filesOf(patch).some((_, file) => !isLeftOut(leftOut, { file }));
  }

  async decide(patch: Patch, decision: Decision): Promise<void> {
    if (!this.can(patch, decision)) return;
    this.isBusy = true;
    if (!this.beforeDecision || (await this.beforeDecision()))
      await this.#carryOut(patch, decision);
    this.isBusy = false;
    this.update();
  }

  async #carryOut(patch: Patch, decision: Decision): Promise<void> {
    const { queue } = this;
    const about = { patchId: patch.id, ...seenIn(queue.chat, patch) };
    queue.choose(patch);
    if (decision === 'reject') {
      if (await this.#send(patch, { type: 'patch.reject', ...about })) queue.choose(undefined);
      return;
    }
    // What this reader sees as unticked stays out, even if another tab has just ticked it.
    const exclude = [...this.leftOutOf(patch)];
    await Promise.all([
      this.#send(patch, { type: 'patch.apply', ...about, ...(exclude.length > 0 && { exclude }) }),
      // Together, since a page may take the card away as soon as its patch is applied.
      decision === 'allow-all' && this.#send(patch, { type: 'patch.allow-all', allowed: true }),
    ]);
  }

  async #send({ id }: Patch, command: PatchCommand): Promise<boolean> {
    this.lastTouched = id;
    this.update();
    await this.queue.chat.dispatch(command);
    return this.queue.chat.refusal === undefined;
  }
}
