import { html, nothing, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import type { Patch } from '#core';
import { createPatch, type PatchPart } from '#patch';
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
import { diffViewStyles } from './diff-view.styles.js';
import { ExcludeEvent } from '../../events.js';
import { hasSides } from './file-view.js';
import { counts, toggled, type Settings } from './headers.js';
import { lineStyles } from './lines.styles.js';
import { findReview, isApplied, remarksOn, statusOf } from './review.js';
import { PatchView } from './patch-view.js';
import { requestReview } from '../patch-review/review-queue.js';

const frameMs = 16;
const copyNoticeMs = 2000;
const none: readonly PatchPart[] = [];

type CopyNotice = 'patchCopied' | 'patchCopyFailed';

/** What a `diff-panel` draws. */
export class DiffView extends InnerElement {
  static override styles = [controlStyles, syntaxStyles, diffViewStyles, lineStyles];

  /** The panel sets it at each of its updates, and each is an update of this. */
  @property({ attribute: false, hasChanged: () => true }) panel!: DiffPanel;
  @property({ attribute: false }) source!: GrowingText;

  readonly #strings = new StringsController(this, diffStrings);
  readonly #chat = new SessionController(this, {
    watch: ({ conversation, capabilities }) => [conversation.patches, capabilities.patches],
  });
  readonly #settings: Settings = {
    strings: this.#strings,
    fold: 0,
    selectable: false,
    excluded: none,
    toggle: (part) => this.#toggle(part),
    redraw: () => this.requestUpdate(),
  };
  #view = new PatchView(this.#settings);
  #isPrinting = false;
  #locale = '';
  #copyNotice: CopyNotice | undefined;
  #compared: unknown[] = [];
  #comparison: Promise<void> | undefined;
  #nextPass: Promise<void> | undefined;

  /** @internal */
  [drawForPrint](isPrinting: boolean): void {
    this.#isPrinting = isPrinting;
    this.requestUpdate();
  }

  protected override async getUpdateComplete(): Promise<boolean> {
    await super.getUpdateComplete();
    while (this.#comparison ?? this.#nextPass ?? this.isUpdatePending) {
      await (this.#comparison ?? this.#nextPass);
      await super.getUpdateComplete();
    }
    return true;
  }

  protected override render(): TemplateResult {
    this.#compareTexts();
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
      this.#view = new PatchView(this.#settings);
      this.#view.write(this.panel.patch, isEnd);
    } else if (!this.#view.hasEnded) {
      this.#view.write(text, isEnd);
    }

    const settings = this.#settings;
    const { selectable } = this.panel;
    const fold = this.#isPrinting ? 0 : this.panel.fold;
    const excluded = (review && isApplied(review) ? review.excluded : this.panel.excluded) ?? none;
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

    if (!this.#view.draw(this.#isPrinting) || !this.isConnected) return;
    this.#nextPass ??= new Promise((resolve) => setTimeout(resolve, frameMs)).then(() => {
      this.#nextPass = undefined;
      this.requestUpdate();
    });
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
          ?hidden=${!files.some(hasSides)}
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
        ? this.#chat.dispatch({ type: 'patch.undo', patchId: review.id })
        : session && requestReview(session, review.id);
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

  #toggle(part: PatchPart): void {
    const hunkCount = this.#view.files[part.file]?.hunks.length ?? 0;
    this.panel.excluded = toggled(this.panel.excluded ?? none, part, hunkCount);
    this.panel.dispatchEvent(new ExcludeEvent(this.panel.excluded));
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
