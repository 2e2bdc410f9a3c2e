import { html, LitElement, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import type { Patch } from '../../../core/src/index.js';
import { createPatch, type PatchPart } from '../../../patch/src/index.js';
import { SessionController } from '../agent-session/session-controller.js';
import { GrowingText } from '../code-block/growing-text.js';
import { syntaxStyles } from '../code-block/syntax.styles.js';
import { iconButton } from '../shared/buttons.js';
import { checkPath, copyPath, icon } from '../shared/icon.js';
import { StringsController } from '../strings/strings-controller.js';
import { baseStyles } from '../theme/base.styles.js';
import { controlStyles } from '../theme/controls.styles.js';
import { diffPanelStyles } from './diff-panel.styles.js';
import { ExcludeEvent } from './events.js';
import { toggled } from './exclusion.js';
import { hasSides } from './file-view.js';
import { findReview } from './find-review.js';
import { counts, type Settings } from './headers.js';
import { lineStyles } from './lines.styles.js';
import { isApplied, remarksOn, statusOf } from './outcome.js';
import { PatchView } from './patch-view.js';
import { requestReview } from './review-requests.js';

const splitPath = 'M2.75 3.25h10.5v9.5H2.75zM8 3.25v9.5';
const unifiedPath = 'M2.75 3.25h10.5v9.5H2.75zM2.75 8h10.5';
const frameMs = 16;
const copyNoticeMs = 2000;
const none: readonly PatchPart[] = [];

/**
 * Shows a unified diff as it streams, or the difference between two texts. Inside a session's
 * message it also shows the patch's number and state, with Review or Undo.
 *
 * @element diff-panel
 * @fires {ExcludeEvent} lt-exclude - The reader took a file or a hunk in or out.
 * @fires {CommandEvent} lt-command - The reader pressed Undo. It bubbles and can be cancelled.
 * @csspart file-header - The bar with a file's name and counts.
 * @csspart patch-actions - The line below the files.
 */
export class DiffPanel extends LitElement {
  static override styles = [baseStyles, controlStyles, syntaxStyles, diffPanelStyles, lineStyles];

  /** The whole patch so far. */
  @property()
  get patch(): string {
    return this.#source.value;
  }
  set patch(patch: string) {
    this.#source.value = String(patch ?? '');
  }

  /** More text is on its way. */
  @property({ type: Boolean }) streaming = false;
  /** The text ended before the patch did. */
  @property({ type: Boolean }) incomplete = false;

  /** The earlier of two texts to compare, or `null` for a new file. */
  @property({ attribute: false }) oldText: string | null | undefined;
  /** The later of two texts to compare, or `null` for a deleted file. */
  @property({ attribute: false }) newText: string | null | undefined;
  /** The name of the file that `oldText` and `newText` belong to. */
  @property() path = '';

  /** Keeps edits in one column even when there is room for two. */
  @property({ type: Boolean, reflect: true }) unified = false;
  /** Lines of a file shown before the rest folds away. `0` never folds. */
  @property({ type: Number }) fold = 30;

  /** Gives files and hunks a checkbox. */
  @property({ type: Boolean, reflect: true }) selectable = false;
  /** The files and hunks that are left out. */
  @property({ attribute: false }) excluded: readonly PatchPart[] = none;
  /** The number and state to show. Inside a session's message, the panel finds them itself. */
  @property({ attribute: false }) review: Patch | undefined;

  @state() private copyNotice?: 'patchCopied' | 'patchCopyFailed';

  readonly #source = new GrowingText();
  readonly #strings = new StringsController(this);
  readonly #chat = new SessionController(this, {
    watch: ({ conversation, capabilities }) => [conversation.patches, capabilities.patches],
  });
  readonly #settings = {
    strings: this.#strings,
    fold: 0,
    selectable: false as boolean,
    excluded: none,
    toggle: (part) => this.#toggle(part),
    redraw: () => this.requestUpdate(),
  } satisfies Settings;
  #view = new PatchView(this.#settings);
  #locale = '';
  #comparison: Promise<void> | undefined;
  #nextPass: Promise<void> | undefined;

  /** Adds to the end of `patch`, at a cost that does not grow with it while `streaming`. */
  appendText(delta: string): void {
    this.#source.append(delta);
    this.requestUpdate();
  }

  protected override async getUpdateComplete(): Promise<boolean> {
    let isSettled = await super.getUpdateComplete();
    while (this.#comparison || this.#nextPass) {
      await (this.#comparison ?? this.#nextPass);
      isSettled = await super.getUpdateComplete();
    }
    return isSettled;
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (['oldText', 'newText', 'path'].some((name) => changed.has(name))) this.#compareTexts();
  }

  protected override render(): TemplateResult {
    const review = this.#review;
    this.#draw(review);
    const { preamble, list } = this.#view;
    return html`<div dir="ltr" @pointerdown=${this.#chooseSide}>
        ${preamble.element}${list.element}
      </div>
      ${this.#renderActions(review)}
      <div class="remarks" role="status" data-chrome>
        ${remarksOn(review, this.#chat.refusal, this.#strings)}
      </div>`;
  }

  get #review(): Patch | undefined {
    if (this.streaming || this.incomplete) return undefined;
    return (
      this.review ?? findReview(this, this.patch, this.#chat.state?.conversation.patches ?? [])
    );
  }

  #draw(review: Patch | undefined): void {
    const { text, replaced } = this.#source.take();
    const isEnd = !this.streaming;
    // A parser that has been told of the end has settled its last lines, so it cannot go on.
    if (replaced || (this.#view.hasEnded && text)) {
      this.#view = new PatchView(this.#settings);
      this.#view.write(this.patch, isEnd);
    } else if (!this.#view.hasEnded) {
      this.#view.write(text, isEnd);
    }

    const settings = this.#settings;
    const { fold, selectable } = this;
    const excluded = (review && isApplied(review) ? review.excluded : this.excluded) ?? none;
    const { locale } = this.#strings;
    const isSame =
      fold === settings.fold &&
      selectable === settings.selectable &&
      excluded === settings.excluded;
    if (!isSame || locale !== this.#locale) {
      Object.assign(settings, { fold, selectable, excluded });
      this.#locale = locale;
      this.#view.refresh();
    }

    if (!this.#view.draw() || !this.isConnected) return;
    this.#nextPass ??= new Promise((resolve) => setTimeout(resolve, frameMs)).then(() => {
      this.#nextPass = undefined;
      this.requestUpdate();
    });
  }

  #renderActions(review: Patch | undefined): TemplateResult {
    const strings = this.#strings;
    const { files, totals } = this.#view;
    const { copyNotice, unified } = this;
    const copyIcon = copyNotice === 'patchCopied' ? checkPath : copyPath;
    const name = review
      ? strings.text('patchNumber', { number: review.number })
      : strings.text('patchUnnumbered');
    const summary = html`<bdi>${strings.text('diffFiles', { count: files.length })}</bdi>
      ${counts(totals.added, totals.removed, strings)}`;
    return html`<div class="actions" part="patch-actions" data-chrome>
      <span class="name">${name}</span>
      <span class="status" role="status">
        ${copyNotice ? strings.text(copyNotice) : this.#renderStatus(review)}
      </span>
      ${files.length > 1 ? html`<span class="summary">${summary}</span>` : nothing}
      <span class="controls">
        ${review ? this.#renderDecision(review) : nothing}
        <button
          class="icon-button layout"
          ?hidden=${!files.some(hasSides)}
          aria-label=${strings.text('diffUnified')}
          title=${strings.text('diffUnified')}
          aria-pressed=${unified}
          @click=${() => (this.unified = !unified)}
        >
          ${icon(unified ? unifiedPath : splitPath)}
        </button>
        ${iconButton(copyIcon, strings.text('patchCopy'), () => void this.#copy())}
      </span>
    </div>`;
  }

  #renderStatus(review: Patch | undefined): unknown {
    const strings = this.#strings;
    if (this.streaming) return strings.text('patchStreaming');
    if (this.incomplete)
      return html`<span class="state cut-off">${strings.text('patchIncomplete')}</span>`;
    if (review)
      return this.#canWrite || review.status !== 'pending' ? statusOf(review, strings) : nothing;
    return this.patch || this.#comparison ? nothing : strings.text('diffNoChanges');
  }

  get #canWrite(): boolean {
    const { state } = this.#chat;
    return !state || state.capabilities.patches === true;
  }

  #renderDecision(review: Patch): unknown {
    const { session } = this.#chat;
    const canUndo = isApplied(review);
    if (!this.#canWrite || !(canUndo || session)) return nothing;
    const act = (): unknown =>
      canUndo
        ? this.#chat.dispatch({ type: 'patch.undo', patchId: review.id })
        : session && requestReview(session, review.id);
    return html`<button class="button" aria-disabled=${review.writing !== undefined} @click=${act}>
      ${this.#strings.text(canUndo ? 'patchUndo' : 'patchReview')}
    </button>`;
  }

  #compareTexts(): void {
    const { path, oldText, newText } = this;
    this.#comparison = undefined;
    if (oldText === undefined && newText === undefined) return;
    const comparison = createPatch({
      path: path ?? '',
      before: oldText ?? null,
      after: newText ?? null,
    })
      .catch((error: unknown) => String(error))
      .then((patch) => {
        if (this.#comparison !== comparison) return;
        this.#comparison = undefined;
        this.patch = patch;
        this.requestUpdate();
      });
    this.#comparison = comparison;
  }

  #toggle(part: PatchPart): void {
    const hunkCount = this.#view.files[part.file]?.hunks.length ?? 0;
    this.excluded = toggled(this.excluded ?? none, part, hunkCount);
    this.dispatchEvent(new ExcludeEvent(this.excluded));
  }

  /** A selection keeps to the side that it starts on: styles make the other one unselectable. */
  #chooseSide({ currentTarget, clientX, button, shiftKey }: PointerEvent): void {
    if (button !== 0 || shiftKey) return;
    const area = currentTarget as HTMLElement;
    const { left, width } = area.getBoundingClientRect();
    area.dataset.side = clientX < left + width / 2 ? 'old' : 'new';
  }

  async #copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(this.patch);
      this.copyNotice = 'patchCopied';
    } catch {
      this.copyNotice = 'patchCopyFailed';
    }
    setTimeout(() => (this.copyNotice = undefined), copyNoticeMs);
  }
}
