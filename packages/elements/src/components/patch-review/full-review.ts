import { html, LitElement, nothing, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import type { Patch } from '#core';
import { isLeftOut } from '#patch';
import { iconButton } from '../../controls/buttons.js';
import { icon, paths } from '../../controls/icons.js';
import { isComposing } from '../../controls/keys.js';
import { baseStyles } from '../../theme/base.styles.js';
import { controlStyles } from '../../theme/controls.styles.js';
import { labelStyles } from '../diff-panel/diff-view.styles.js';
import { fullReviewStyles } from './full-review.styles.js';
import { reviewPartStyles } from './review-card.styles.js';
import { stepsOf, type ReviewDiff } from './review-diff.js';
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

const moves: Record<string, (diff: ReviewDiff) => unknown> = {
  j: (diff) => diff.stepHunk(1),
  k: (diff) => diff.stepHunk(-1),
  n: (diff) => diff.stepFile(1),
  p: (diff) => diff.stepFile(-1),
  ArrowDown: (diff) => diff.stepLine(1),
  ArrowUp: (diff) => diff.stepLine(-1),
  x: (diff) => diff.toggleHunk(),
  X: (diff) => diff.toggleFile(),
  c: (diff) => diff.comment(),
};

const hints = [
  [['j', 'k'], 'reviewKeyHunk'],
  [['n', 'p'], 'reviewKeyFile'],
  [['↑', '↓'], 'reviewKeyLine'],
  [['x'], 'reviewKeyChoose'],
  [['c'], 'reviewKeyComment'],
] as const;

/** A patch at full size, in a dialog: its list of files, its diff, and the decisions. */
export class FullReview extends LitElement {
  static override styles = [
    baseStyles,
    controlStyles,
    labelStyles,
    reviewPartStyles,
    fullReviewStyles,
  ];

  /** The card sets it at each of its updates. */
  @property({ attribute: false }) subject!: Subject;

  @state() private currentFile = 0;
  @state() private unified = false;
  @state() private canSplit = false;
  /** In a narrow window the list takes the place of the diff. */
  @state() private showsList = false;
  #shownPatch: string | undefined;

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.subject.reviewer.beforeDecision = undefined;
    // A dialog that is moved is no longer modal.
    this.renderRoot.querySelector('dialog')?.close();
  }

  protected override updated(): void {
    const { patch, reviewer } = this.subject;
    if (patch.id === this.#shownPatch || !this.isConnected) return;
    this.#shownPatch = patch.id;
    reviewer.beforeDecision = this.#keepDraft;
    const dialog = this.renderRoot.querySelector('dialog');
    if (!dialog?.open) dialog?.showModal();
    void this.#show(reviewer.queue.opened?.file ?? 0);
  }

  get #diff(): ReviewDiff | null {
    return this.renderRoot.querySelector('lt-review-diff');
  }

  protected override render(): TemplateResult {
    const { subject } = this;
    const { patch, reviewer, strings } = subject;
    const files = reviewer.filesOf(patch);
    const turnTo = async (next: Patch): Promise<void> => {
      if (await this.#keepDraft()) reviewer.queue.open(next);
    };
    const diff = html`<lt-review-diff
      .subject=${subject}
      .unified=${this.unified}
      .report=${this.#follow}
    ></lt-review-diff>`;
    return html`<dialog
      part="full-review"
      aria-labelledby="title"
      @keydown=${this.#onKey}
      @close=${() => reviewer.queue.close()}
    >
      <div class="heading">
        <h2 id="title">${strings.text('reviewTitle', { number: patch.number })}</h2>
        ${renderFacts(subject)} ${renderPosition(subject, turnTo)} ${this.#renderTools()}
      </div>
      <button
        class="list-toggle mirrored"
        aria-expanded=${this.showsList}
        @click=${() => (this.showsList = !this.showsList)}
      >
        ${icon(paths.chevron)}${strings.text('diffFiles', { count: files.length })}
      </button>
      <div class="panes ${this.showsList ? 'listing' : ''}">
        <nav aria-label=${strings.text('reviewFiles')}>
          <ul>
            ${files.map((file, index) => renderFile(subject, file, index, this.#show, index === this.currentFile))}
          </ul>
        </nav>
        ${keyed(patch.id, diff)}
      </div>
      ${renderRemark(subject)}
      <div class="footer">
        ${this.#renderHints()} ${this.#renderChosen()}
        <div class="decisions">
          ${renderDecision(subject, 'allow-all')} ${renderDecision(subject, 'reject')}
          ${renderDecision(subject, 'apply')}
        </div>
      </div>
    </dialog>`;
  }

  /** The dialog covers the chat's own Stop, so it has one too. */
  #renderTools(): TemplateResult {
    const { reviewer, strings } = this.subject;
    return html`<stop-button .session=${reviewer.queue.chat.session}></stop-button>
      <button
        class="icon-button layout"
        ?hidden=${!this.canSplit}
        aria-label=${strings.text('diffUnified')}
        title=${strings.text('diffUnified')}
        aria-pressed=${this.unified}
        @click=${() => (this.unified = !this.unified)}
      >
        ${icon(this.unified ? paths.oneColumn : paths.twoColumns)}
      </button>
      ${iconButton(paths.cross, strings.text('reviewClose'), () => void this.#close())}`;
  }

  #renderHints(): TemplateResult {
    const { reviewer, strings } = this.subject;
    const usable = hints.filter(([[key]]) => key !== 'c' || reviewer.queue.keepsMarks);
    return html`<p class="hints">
      ${usable.map(([keys, label]) => html`<span>${keys.map((key) => html`<kbd>${key}</kbd>`)} ${strings.text(label)}</span>`)}
    </p>`;
  }

  #renderChosen(): unknown {
    const { patch, reviewer, strings } = this.subject;
    const leftOut = reviewer.leftOutOf(patch);
    const steps = stepsOf(reviewer.filesOf(patch));
    const chosen = steps.filter((step) => !isLeftOut(leftOut, step)).length;
    if (steps.length < 2) return nothing;
    return html`<span class="chosen" role="status"
      >${strings.text('reviewChosen', { chosen, count: steps.length })}</span
    >`;
  }

  readonly #show = async (file: number): Promise<void> => {
    this.showsList = false;
    await this.updateComplete;
    await this.#diff?.updateComplete;
    this.#diff?.showFile(file);
  };

  readonly #follow = (file: number, canSplit: boolean): void => {
    if (file !== this.currentFile) {
      const rows = this.renderRoot.querySelectorAll('.file-row');
      rows[file]?.scrollIntoView({ block: 'nearest' });
    }
    this.currentFile = file;
    this.canSplit = canSplit;
  };

  readonly #keepDraft = async (): Promise<boolean> => (await this.#diff?.keepDraft()) ?? true;

  async #close(): Promise<void> {
    if (await this.#keepDraft()) this.renderRoot.querySelector('dialog')?.close();
  }

  readonly #onKey = (event: KeyboardEvent): void => {
    // The chat and the page behind must not take these keys for theirs: Escape would stop the run.
    event.stopPropagation();
    if (event.defaultPrevented || isComposing(event)) return;
    if (event.key === 'Escape') {
      event.preventDefault();
      return void (event.repeat || this.#close());
    }
    if (event.composedPath()[0] instanceof HTMLTextAreaElement) return;
    const move = moves[letterOf(event) ?? ''];
    if (!move || !this.#diff) return decideByKey(event, this.subject);
    event.preventDefault();
    move(this.#diff);
  };
}
