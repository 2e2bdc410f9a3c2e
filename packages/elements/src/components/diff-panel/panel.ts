import { html, nothing, type TemplateResult } from 'lit';
import type { Patch } from '#core';
import { createPatch, type PatchPart } from '#patch';
import { SessionController } from '../../controllers/session-controller.js';
import type { GrowingText } from '../code-block/growing-text.js';
import { syntaxStyles } from '../code-block/syntax.styles.js';
import { iconButton } from '../../controls/buttons.js';
import { checkPath, copyPath, icon } from '../../controls/icons.js';
import type { Body } from '../../controllers/lazy-body.js';
import { StringsController } from '../../i18n/strings-controller.js';
import { controlStyles } from '../../theme/controls.styles.js';
import type { DiffPanel } from './diff-panel.js';
import { diffPanelStyles } from './diff-panel.styles.js';
import { ExcludeEvent } from '../../events.js';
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

type CopyNotice = 'patchCopied' | 'patchCopyFailed';

/** What a `diff-panel` draws. */
export class Panel implements Body {
  readonly styles = [controlStyles, syntaxStyles, diffPanelStyles, lineStyles];

  readonly #host: DiffPanel;
  readonly #source: GrowingText;
  readonly #strings: StringsController;
  readonly #chat: SessionController;
  readonly #settings: Settings;
  #view: PatchView;
  #locale = '';
  #copyNotice: CopyNotice | undefined;
  #compared: unknown[] = [];
  #comparison: Promise<void> | undefined;
  #nextPass: Promise<void> | undefined;

  constructor(host: DiffPanel, source: GrowingText) {
    this.#host = host;
    this.#source = source;
    this.#strings = new StringsController(host);
    this.#chat = new SessionController(host, {
      watch: ({ conversation, capabilities }) => [conversation.patches, capabilities.patches],
    });
    this.#settings = {
      strings: this.#strings,
      fold: 0,
      selectable: false,
      excluded: none,
      toggle: (part) => this.#toggle(part),
      redraw: () => host.requestUpdate(),
    };
    this.#view = new PatchView(this.#settings);
  }

  get pending(): Promise<void> | undefined {
    return this.#comparison ?? this.#nextPass;
  }

  render(): TemplateResult {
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
    if (this.#host.streaming || this.#host.incomplete) return undefined;
    return (
      this.#host.review ??
      findReview(this.#host, this.#host.patch, this.#chat.state?.conversation.patches ?? [])
    );
  }

  #draw(review: Patch | undefined): void {
    const { text, replaced } = this.#source.take();
    const isEnd = !this.#host.streaming;
    // A parser that has been told of the end has settled its last lines, so it cannot go on.
    if (replaced || (this.#view.hasEnded && text)) {
      this.#view = new PatchView(this.#settings);
      this.#view.write(this.#host.patch, isEnd);
    } else if (!this.#view.hasEnded) {
      this.#view.write(text, isEnd);
    }

    const settings = this.#settings;
    const { fold, selectable } = this.#host;
    const excluded = (review && isApplied(review) ? review.excluded : this.#host.excluded) ?? none;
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

    if (!this.#view.draw() || !this.#host.isConnected) return;
    this.#nextPass ??= new Promise((resolve) => setTimeout(resolve, frameMs)).then(() => {
      this.#nextPass = undefined;
      this.#host.requestUpdate();
    });
  }

  #renderActions(review: Patch | undefined): TemplateResult {
    const strings = this.#strings;
    const { files, totals } = this.#view;
    const { unified } = this.#host;
    const copyNotice = this.#copyNotice;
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
          @click=${() => (this.#host.unified = !unified)}
        >
          ${icon(unified ? unifiedPath : splitPath)}
        </button>
        ${iconButton(copyIcon, strings.text('patchCopy'), () => void this.#copy())}
      </span>
    </div>`;
  }

  #renderStatus(review: Patch | undefined): unknown {
    const strings = this.#strings;
    if (this.#host.streaming) return strings.text('patchStreaming');
    if (this.#host.incomplete)
      return html`<span class="state cut-off">${strings.text('patchIncomplete')}</span>`;
    if (review)
      return this.#canWrite || review.status !== 'pending' ? statusOf(review, strings) : nothing;
    return this.#host.patch || this.#comparison ? nothing : strings.text('diffNoChanges');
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
    const { path, oldText, newText } = this.#host;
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
        this.#host.patch = patch;
      });
    this.#comparison = comparison;
  }

  #toggle(part: PatchPart): void {
    const hunkCount = this.#view.files[part.file]?.hunks.length ?? 0;
    this.#host.excluded = toggled(this.#host.excluded ?? none, part, hunkCount);
    this.#host.dispatchEvent(new ExcludeEvent(this.#host.excluded));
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
      await navigator.clipboard.writeText(this.#host.patch);
      this.#notify('patchCopied');
    } catch {
      this.#notify('patchCopyFailed');
    }
    setTimeout(() => this.#notify(undefined), copyNoticeMs);
  }

  #notify(notice: CopyNotice | undefined): void {
    this.#copyNotice = notice;
    this.#host.requestUpdate();
  }
}
