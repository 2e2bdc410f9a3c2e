import { html, LitElement, nothing } from 'lit';
import { property } from 'lit/decorators.js';
import type { Patch, Session } from '#core';
import { loadDefinition } from '../../load-late.js';
import { diffStrings } from '../../i18n/diff.js';
import { StringsController } from '../../i18n/strings-controller.js';
import { baseStyles } from '../../theme/base.styles.js';
import {
  answerReviewRequests,
  importReviewCard,
  requestReview,
  ReviewQueue,
} from './review-queue.js';

/**
 * Asks what to do with each pending patch, one at a time. Its card lists the files and counts, and
 * opens into a full view, where hunks can be left out and lines commented on. While it has focus,
 * `o` opens that, `a` applies, `r` rejects and `A` allows all. It never takes focus unasked, and
 * takes no room when there is nothing to decide.
 *
 * @element patch-review
 * @fires {CommandEvent} lt-command - A choice, a comment or a decision, as a `patch.*` command. It can be cancelled.
 * @csspart review-card - The card.
 * @csspart full-review - The dialog of the full view.
 * @csspart allow-all - The notice that patches are applied without review.
 */
export class PatchReview extends LitElement {
  static override styles = [baseStyles];

  /**
   * Focuses a session's card on a patch, or on the first pending one, or with `full` opens its full
   * view. Returns whether one shows.
   */
  static open(session: Session, patchId?: string, options: { full?: boolean } = {}): boolean {
    return requestReview(session, patchId, options.full === true);
  }

  /** The session to review, if not the one around the element. */
  @property({ attribute: false }) session: Session | undefined;
  /** The patches, if not the session's. The pending ones are offered. */
  @property({ attribute: false }) patches: readonly Patch[] | undefined;
  /** Whether patches are applied without review, if not as the session says. */
  @property({ type: Boolean, attribute: 'allow-all' }) allowAll: boolean | undefined;

  readonly #strings = new StringsController(this, diffStrings);
  readonly #queue = new ReviewQueue(this);
  #loading: Promise<void> | undefined;
  #answering: { session: Session; stop(): void } | undefined;

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#answerFor(undefined);
  }

  protected override async getUpdateComplete(): Promise<boolean> {
    await super.getUpdateComplete();
    await this.#loading;
    if (this.isConnected) await this.renderRoot.querySelector('lt-review-card')?.updateComplete;
    return super.getUpdateComplete();
  }

  protected override render(): unknown {
    const { current, allowsAll } = this.#queue;
    const title = current ? this.#strings.text('reviewTitle', { number: current.number }) : '';
    // Once it has loaded the card stays, to hand the focus back and to keep what was left out.
    const hasCard = current || allowsAll || (this.#loading && customElements.get('lt-review-card'));
    const card = hasCard ? html`<lt-review-card .queue=${this.#queue}></lt-review-card>` : nothing;
    // The status is there from the start, since one that arrives with its text is not announced.
    return html`<span class="visually-hidden" role="status">${title}</span>${card}`;
  }

  protected override updated(): void {
    const card = this.renderRoot.querySelector('lt-review-card');
    this.#loading = card ? (this.#loading ?? loadDefinition(card, importReviewCard)) : undefined;
    this.#answerFor(this.isConnected ? this.#queue.chat.session : undefined);
  }

  #answerFor(session: Session | undefined): void {
    if (session === this.#answering?.session) return;
    this.#answering?.stop();
    this.#answering = session && {
      session,
      stop: answerReviewRequests(session, (patchId, inFull) => this.#open(patchId, inFull)),
    };
  }

  #open(patchId: string | undefined, inFull: boolean): boolean {
    const { all, current } = this.#queue;
    const patch = patchId
      ? all.find(({ id }) => id === patchId)
      : (current ?? all.find(({ status }) => status === 'pending'));
    if (!patch || patch.status.endsWith('applied')) return false;
    if (inFull) {
      this.#queue.open(patch);
      return true;
    }
    this.#queue.choose(patch);
    void this.updateComplete.then(() =>
      this.renderRoot.querySelector<HTMLElement>('.card')?.focus(),
    );
    return true;
  }
}
