import { html, nothing, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import { iconButton } from '../../controls/buttons.js';
import { icon, paths } from '../../controls/icons.js';
import { InnerElement } from '../../inner-element.js';
import { diffStrings } from '../../i18n/diff.js';
import { reviewStrings } from '../../i18n/review.js';
import { StringsController } from '../../i18n/strings-controller.js';
import { loadLate } from '../../load-late.js';
import { controlStyles } from '../../theme/controls.styles.js';
import { labelStyles } from '../diff-panel/diff-view.styles.js';
import { reviewCardStyles, reviewPartStyles } from './review-card.styles.js';
import {
  decideByKey,
  letterOf,
  renderDecision,
  renderFacts,
  renderFile,
  renderPosition,
  renderRemark,
  type Subject,
} from './review-parts.js';
import type { ReviewQueue } from './review-queue.js';
import { Reviewer } from './reviewer.js';

/** The card's list is never longer. With more files, its last row says how many. */
const mostRows = 4;

/** What a `patch-review` draws: a patch's files and counts, the decisions, and the way into the full view. */
export class ReviewCard extends InnerElement {
  static override styles = [controlStyles, labelStyles, reviewPartStyles, reviewCardStyles];

  /** The `patch-review` sets it at each of its updates, and each is an update of this. */
  @property({ attribute: false, hasChanged: () => true }) queue!: ReviewQueue;

  @state() private isFolded = false;

  readonly #strings = new StringsController(this, diffStrings, reviewStrings);
  #reviewer!: Reviewer;
  #hadFocus = false;
  #focusCameFrom: HTMLElement | undefined;

  protected override willUpdate(): void {
    const { queue } = this;
    const { current, opened } = queue;
    this.#reviewer ??= new Reviewer(queue, () => this.requestUpdate());
    this.#hadFocus = this.#hasFocus;
    // The full view goes on to the next patch only after the reader's own decision. After one from
    // elsewhere it closes, or a key that was meant for one patch would decide another.
    if (opened && opened.patchId !== current?.id) {
      const goesOn = current && this.#reviewer.isBusy;
      queue.opened = goesOn ? { patchId: current.id } : undefined;
    }
  }

  protected override updated(): void {
    if (!this.#hadFocus || this.#hasFocus) return;
    // The control that had focus is gone. The next card takes it, or else it goes back.
    (this.querySelector<HTMLElement>('.card') ?? this.#focusCameFrom)?.focus();
  }

  get #hasFocus(): boolean {
    return Boolean((this.getRootNode() as ShadowRoot).activeElement);
  }

  protected override render(): TemplateResult {
    const { current: patch, allowsAll, opened } = this.queue;
    const subject = patch && { patch, reviewer: this.#reviewer, strings: this.#strings };
    return html`${this.#renderLateRefusal()} ${subject ? this.#renderCard(subject) : nothing}
    ${allowsAll ? this.#renderAllowAll() : nothing}
    ${
      subject && opened
        ? html`<lt-full-review
            exportparts="full-review"
            .subject=${subject}
            @focusin=${this.#onFocus}
            ${loadLate(() => import('./full-review.define.js'))}
          ></lt-full-review>`
        : nothing
    }`;
  }

  #renderCard(subject: Subject): TemplateResult {
    const { patch, strings } = subject;
    const title = strings.text('reviewTitle', { number: patch.number });
    const onKey = (event: KeyboardEvent): void => {
      if (letterOf(event) !== 'o') return decideByKey(event, subject);
      event.preventDefault();
      this.queue.open(patch);
    };
    return html`<div
      class="card"
      part="review-card"
      role="group"
      aria-label=${title}
      tabindex="-1"
      @keydown=${onKey}
      @focusin=${this.#onFocus}
    >
      <div class="heading">
        <button
          class="fold mirrored"
          aria-expanded=${!this.isFolded}
          @click=${() => (this.isFolded = !this.isFolded)}
        >
          ${icon(paths.chevron)}<b>${title}</b>
        </button>
        ${renderFacts(subject)} ${renderPosition(subject, (next) => this.queue.choose(next))}
      </div>
      ${this.isFolded ? nothing : keyed(patch.id, this.#renderFiles(subject))}
      ${renderRemark(subject)}
      <div class="decisions" ?hidden=${this.isFolded}>
        <button
          class="button open"
          aria-haspopup="dialog"
          aria-keyshortcuts="o"
          @click=${() => this.queue.open(patch)}
        >
          ${strings.text('patchReview')}<kbd aria-hidden="true">o</kbd>
        </button>
        ${renderDecision(subject, 'apply')} ${renderDecision(subject, 'reject')}
        ${renderDecision(subject, 'allow-all')}
      </div>
    </div>`;
  }

  #renderFiles(subject: Subject): TemplateResult {
    const { patch, reviewer, strings } = subject;
    const files = reviewer.filesOf(patch);
    const shown = files.length > mostRows ? files.slice(0, mostRows - 1) : files;
    const rest = files.length - shown.length;
    const show = (file: number): void => this.queue.open(patch, file);
    return html`<div class="files">
      <ul>
        ${shown.map((file, index) => renderFile(subject, file, index, show))}
        ${
          rest > 0
            ? html`<li class="file-row more" data-count=${rest}>
                <button @click=${() => show(shown.length)}>
                  ${strings.text('reviewMoreFiles', { count: rest })}
                </button>
              </li>`
            : nothing
        }
      </ul>
      <lt-overflow-cue items="li" phrase="reviewMoreFiles"></lt-overflow-cue>
    </div>`;
  }

  /** A decision that lost to another tab's has no card left to say so in. */
  #renderLateRefusal(): unknown {
    const { chat, current } = this.queue;
    const { lastTouched } = this.#reviewer;
    if (!chat.refusal || (current && current.id === lastTouched)) return nothing;
    const dismiss = (): void => {
      chat.refusal = undefined;
      this.requestUpdate();
    };
    return html`<div class="notice" @focusin=${this.#onFocus}>
      <span role="alert" dir="auto">${chat.refusal}</span>
      ${iconButton(paths.cross, this.#strings.text('reviewClose'), dismiss)}
    </div>`;
  }

  #renderAllowAll(): TemplateResult {
    const revoke = (): unknown =>
      this.queue.chat.dispatch({ type: 'patch.allow-all', allowed: false });
    return html`<div class="notice allowing" part="allow-all" @focusin=${this.#onFocus}>
      <span role="status">${this.#strings.text('reviewAllowingAll')}</span>
      <button class="button" @click=${revoke}>${this.#strings.text('reviewRevoke')}</button>
    </div>`;
  }

  readonly #onFocus = ({ relatedTarget }: FocusEvent): void => {
    if (relatedTarget instanceof HTMLElement && !this.contains(relatedTarget)) {
      this.#focusCameFrom = relatedTarget;
    }
  };
}
