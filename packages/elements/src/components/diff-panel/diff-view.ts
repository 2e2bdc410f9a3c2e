import { html, nothing, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import type { Patch } from '#core';
import { createPatch, withChoice, type PatchPart } from '#patch';
import { SessionController } from '../../controllers/session-controller.js';
import type { GrowingText } from '../code-block/growing-text.js';
import { syntaxStyles } from '../code-block/syntax.styles.js';
import { iconButton } from '../../controls/buttons.js';
import { drawForPrint } from '../../controllers/print-controller.js';
import { copyText } from '../../controls/copy-text.js';
import { icon, paths } from '../../controls/icons.js';
import { InnerElement } from '../../inner-element.js';
import { diffStrings } from '../../i18n/diff.js';
import { StringsController } from '../../i18n/strings-controller.js';
import { controlStyles } from '../../theme/controls.styles.js';
import type { DiffPanel } from './diff-panel.js';
import { diffViewStyles, labelStyles } from './diff-view.styles.js';
import { ExcludeEvent } from '../../events.js';
import { Ruler } from './columns.js';
import { counts } from './headers.js';
import { lineStyles } from './lines.styles.js';
import { findReview, isApplied, remarksOn, seenIn, statusOf } from './review.js';
import { PatchView, type Owner } from './patch-view.js';
import { requestReview } from '../patch-review/review-queue.js';

const copyNoticeMs = 2000;
const none: readonly PatchPart[] = [];

type CopyNotice = 'patchCopied' | 'patchCopyFailed';

/** What a `diff-panel` draws. */
export class DiffView extends InnerElement {
  static override styles = [controlStyles, syntaxStyles, labelStyles, diffViewStyles, lineStyles];

  /** The panel sets it at each of its updates, and each is an update of this. */
  @property({ attribute: false, hasChanged: () => true }) panel!: DiffPanel;
  @property({ attribute: false }) source!: GrowingText;

  readonly #strings = new StringsController(this, diffStrings);
  readonly #chat = new SessionController(this, {
    watch: ({ conversation, capabilities }) => [conversation.patches, capabilities.patches],
  });
  readonly #ruler = new Ruler(this);
  readonly #owner: Owner = {
    strings: this.#strings,
    choose: (part, included) => this.#choose(part, included),
    redraw: () => this.requestUpdate(),
  };
  #view = new PatchView(this.#owner);
  #isPrinting = false;
  #copyNotice: CopyNotice | undefined;
  #compared: unknown[] = [];
  #comparison: Promise<void> | undefined;

  /** @internal */
  [drawForPrint](isPrinting: boolean): void {
    this.#isPrinting = isPrinting;
    this.requestUpdate();
  }

  protected override async getUpdateComplete(): Promise<boolean> {
    await super.getUpdateComplete();
    while (this.#comparison ?? this.#view.nextPass ?? this.isUpdatePending) {
      await (this.#comparison ?? this.#view.nextPass);
      await super.getUpdateComplete();
    }
    return true;
  }

  protected override render(): TemplateResult {
    this.#compareTexts();
    const review = this.#review;
    this.#draw(review);
    return html`${this.#ruler.element}${this.#view.element} ${this.#renderActions(review)}
      <div class="remarks" role="status" data-chrome>
        ${remarksOn(review, this.#chat.refusal, this.#strings)}
      </div>`;
  }

  get #review(): Patch | undefined {
    if (this.panel.streaming || this.panel.incomplete) return undefined;
    return (
      this.panel.review ??
      findReview(this.panel, this.panel.patch, this.#chat.state?.conversation.patches ?? [])
    );
  }

  #draw(review: Patch | undefined): void {
    const { text, replaced } = this.source.take();
    const isEnd = !this.panel.streaming;
    // A parser that has been told of the end has settled its last lines, so it cannot go on.
    if (replaced || (this.#view.hasEnded && text)) {
      this.#view = new PatchView(this.#owner);
      this.#view.write(this.panel.patch, isEnd);
    } else if (!this.#view.hasEnded) {
      this.#view.write(text, isEnd);
    }

    const { selectable, unified } = this.panel;
    const fold = this.#isPrinting ? 0 : this.panel.fold;
    const excluded = this.#excludedOf(review) ?? none;
    this.#view.restyle({ fold, selectable, excluded, locale: this.#strings.locale });
    this.#view.draw(unified ? 0 : this.#ruler.characters, this.#isPrinting);
  }

  #excludedOf(review: Patch | undefined): readonly PatchPart[] | undefined {
    if (review && isApplied(review)) return review.excluded;
    const isUnderReview = review?.status === 'pending' && !this.panel.selectable;
    return (isUnderReview && review.leftOut) || this.panel.excluded;
  }

  #renderActions(review: Patch | undefined): TemplateResult {
    const strings = this.#strings;
    const { files, totals } = this.#view;
    const { unified } = this.panel;
    const copyNotice = this.#copyNotice;
    const copyIcon = copyNotice === 'patchCopied' ? paths.check : paths.copy;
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
          ?hidden=${!this.#view.fits(this.#ruler.characters)}
          aria-label=${strings.text('diffUnified')}
          title=${strings.text('diffUnified')}
          aria-pressed=${unified}
          @click=${() => (this.panel.unified = !unified)}
        >
          ${icon(unified ? paths.oneColumn : paths.twoColumns)}
        </button>
        ${iconButton(copyIcon, strings.text('patchCopy'), () => void this.#copy())}
      </span>
    </div>`;
  }

  #renderStatus(review: Patch | undefined): unknown {
    const strings = this.#strings;
    if (this.panel.streaming) return strings.text('patchStreaming');
    if (this.panel.incomplete)
      return html`<span class="state cut-off">${strings.text('patchIncomplete')}</span>`;
    if (review)
      return this.#canWrite || review.status !== 'pending' ? statusOf(review, strings) : nothing;
    return this.panel.patch || this.#comparison ? nothing : strings.text('diffNoChanges');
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
        ? this.#chat.dispatch({
            type: 'patch.undo',
            patchId: review.id,
            ...seenIn(this.#chat, review),
          })
        : session && requestReview(session, review.id, true);
    return html`<button class="button" aria-disabled=${review.writing !== undefined} @click=${act}>
      ${this.#strings.text(canUndo ? 'patchUndo' : 'patchReview')}
    </button>`;
  }

  #compareTexts(): void {
    const { path, oldText, newText } = this.panel;
    const texts = [path, oldText, newText];
    if (texts.every((text, index) => text === this.#compared[index])) return;
    this.#compared = texts;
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
        this.panel.patch = patch;
      });
    this.#comparison = comparison;
  }

  #choose(part: PatchPart, included: boolean): void {
    const { panel } = this;
    panel.excluded = withChoice(panel.excluded ?? none, { part, included }, this.#view.files);
    panel.dispatchEvent(new ExcludeEvent(panel.excluded));
  }

  async #copy(): Promise<void> {
    try {
      await copyText(this.panel.patch, this);
      this.#notify('patchCopied');
    } catch {
      this.#notify('patchCopyFailed');
    }
    setTimeout(() => this.#notify(undefined), copyNoticeMs);
  }

  #notify(notice: CopyNotice | undefined): void {
    this.#copyNotice = notice;
    this.requestUpdate();
  }
}
