import { html, LitElement, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import { isLeftOut, type FilePatch, type PatchPart } from '#patch';
import { chatStrings } from '../../i18n/chat.js';
import { diffStrings } from '../../i18n/diff.js';
import { reviewStrings } from '../../i18n/review.js';
import { StringsController } from '../../i18n/strings-controller.js';
import { textFieldStyles } from '../../controls/text-field.js';
import { baseStyles } from '../../theme/base.styles.js';
import { controlStyles } from '../../theme/controls.styles.js';
import { syntaxStyles } from '../code-block/syntax.styles.js';
import { Ruler } from '../diff-panel/columns.js';
import { diffViewStyles, labelStyles } from '../diff-panel/diff-view.styles.js';
import { hasChoiceOfHunks } from '../diff-panel/headers.js';
import { lineStyles } from '../diff-panel/lines.styles.js';
import { PatchView } from '../diff-panel/patch-view.js';
import { reviewDiffStyles } from './full-review.styles.js';
import { LineComments, type Place } from './line-comments.js';
import type { Subject } from './review-parts.js';

/** Only a file of more lines than this is folded, until the reader goes past the fold. */
const fold = 1000;

type Step = Required<PatchPart>;
/** Where the reader is: at a hunk, and perhaps on one of its lines. */
type Cursor = Step & { readonly line?: number };

/** Every hunk in order. A file without any, such as one that is only renamed, counts as one. */
export const stepsOf = (files: readonly FilePatch[]): Step[] =>
  files.flatMap(({ path, hunks }, file) =>
    Array.from({ length: path ? hunks.length || 1 : 0 }, (_, hunk) => ({ file, hunk })),
  );

/** The diff of the full view, and the reader's place in it. It is made anew for each patch. */
export class ReviewDiff extends LitElement {
  static override styles = [
    baseStyles,
    controlStyles,
    textFieldStyles,
    syntaxStyles,
    labelStyles,
    diffViewStyles,
    lineStyles,
    reviewDiffStyles,
  ];

  @property({ attribute: false }) subject!: Subject;
  @property({ attribute: false }) unified = false;
  /** Hears which file the reader is in, and whether the patch would fit two columns. */
  @property({ attribute: false }) report!: (file: number, canSplit: boolean) => void;

  readonly #strings = new StringsController(this, diffStrings, reviewStrings, chatStrings);
  readonly #ruler = new Ruler(this);
  readonly #view = new PatchView({
    strings: this.#strings,
    choose: (part, included) => this.#choose(part, included),
    redraw: () => this.requestUpdate(),
  });
  readonly #comments = new LineComments(this, this.#strings, (place) => this.#elementAt(place));
  #steps: Step[] = [];
  #cursor: Cursor = { file: 0, hunk: 0 };
  #highlighted: (HTMLElement | undefined)[] = [];
  /** How to scroll to the cursor, once its place has been drawn. */
  #reveal: 'file' | 'cursor' | undefined;
  #announcement = '';

  override focus(): void {
    this.renderRoot.querySelector<HTMLElement>('.scroller')?.focus({ preventScroll: true });
  }

  showFile(file: number): void {
    const step = this.#steps.find((each) => each.file >= file);
    if (step) this.#goTo(step, 'file');
  }

  stepFile(by: 1 | -1): void {
    const { file } = this.#cursor;
    if (by > 0) this.showFile(file + 1);
    else this.showFile(this.#steps.findLast((step) => step.file < file)?.file ?? file);
  }

  stepHunk(by: 1 | -1): void {
    this.#goTo(this.#steps[this.#position + by] ?? this.#cursor, 'cursor');
  }

  stepLine(by: 1 | -1): void {
    const cursor = this.#cursor;
    const line = cursor.line === undefined ? this.#firstChange : cursor.line + by;
    if (this.#linesOf(cursor)[line]) return this.#goTo({ ...cursor, line }, 'cursor');
    const step = this.#steps[this.#position + by];
    if (!step) return;
    const { length } = this.#linesOf(step);
    this.#goTo(length ? { ...step, line: by > 0 ? 0 : length - 1 } : step, 'cursor');
  }

  toggleHunk(): void {
    const { file, hunk } = this.#cursor;
    const patched = this.#view.files[file];
    if (patched && hasChoiceOfHunks(patched)) this.#toggle({ file, hunk });
    else this.toggleFile();
  }

  toggleFile(): void {
    this.#toggle({ file: this.#cursor.file });
  }

  /** Opens the editor on the cursor's line, or else on the first change of its hunk. */
  comment(): void {
    const place = { line: this.#firstChange, ...this.#cursor };
    if (!this.subject.reviewer.queue.keepsMarks || !this.#linesOf(place)[place.line]) return;
    this.#goTo(place, 'cursor');
    void this.#comments.edit(place);
  }

  /** Saves a comment that is being written. Returns false if the host refuses it. */
  keepDraft(): Promise<boolean> {
    return this.#comments.keepDraft();
  }

  protected override render(): TemplateResult {
    const { patch, reviewer } = this.subject;
    const view = this.#view;
    if (!view.hasEnded) {
      view.write(patch.text, true);
      this.#steps = stepsOf(view.files);
    }
    const { locale } = this.#strings;
    view.restyle({ fold, selectable: true, excluded: reviewer.leftOutOf(patch), locale });
    view.draw(this.unified ? 0 : this.#ruler.characters);
    return html`<div
        class="scroller"
        tabindex="0"
        role="group"
        aria-label=${this.#strings.text('patchNumber', { number: patch.number })}
        @scroll=${this.#followScroll}
        @click=${this.#point}
        @pointerover=${this.#hover}
      >
        ${this.#ruler.element}${view.element}
      </div>
      <span class="visually-hidden" role="status">${this.#announcement}</span>`;
  }

  protected override updated(): void {
    const cursor = this.#cursor;
    const { file, hunk, line } = cursor;
    const current = [this.#elementAt({ file, hunk }), this.#elementAt(cursor)];
    for (const element of this.#highlighted) element?.removeAttribute('data-current');
    for (const element of current) element?.setAttribute('data-current', '');
    this.#highlighted = current;
    this.#comments.draw();
    if (line !== undefined) this.#comments.offerAt({ file, hunk, line });
    if (this.#reveal) this.#scrollTo(current[1]);
    this.report(file, this.#view.fits(this.#ruler.characters));
  }

  #scrollTo(element: HTMLElement | undefined): void {
    const fileView = this.#view.views[this.#cursor.file];
    if (!element) return void (fileView?.isCurrent && fileView.unfold());
    if (this.#reveal === 'file') fileView?.element.scrollIntoView({ block: 'start' });
    else
      element.scrollIntoView({
        block: element.offsetHeight > this.offsetHeight / 2 ? 'start' : 'nearest',
      });
    // What is still to be drawn, or coloured, may move it.
    if (!this.#view.nextPass) this.#reveal = undefined;
  }

  get #position(): number {
    const { file, hunk } = this.#cursor;
    return this.#steps.findIndex((step) => step.file === file && step.hunk === hunk);
  }

  get #firstChange(): number {
    const isChange = ({ kind }: { kind: string }): boolean =>
      kind === 'added' || kind === 'removed';
    return Math.max(this.#linesOf(this.#cursor).findIndex(isChange), 0);
  }

  #linesOf({ file, hunk }: Step): FilePatch['hunks'][number]['lines'] {
    return this.#view.files[file]?.hunks[hunk]?.lines ?? [];
  }

  /** Undefined until it has been drawn. */
  #elementAt({ file, hunk, line }: Cursor): HTMLElement | undefined {
    const view = this.#view.views[file];
    if (this.#view.files[file]?.hunks.length === 0) return view?.element;
    const drawn = view?.hunks[hunk];
    return line === undefined ? drawn?.element : drawn?.view.lines[line];
  }

  #placeOf(target: EventTarget | null): Cursor | undefined {
    const element = target as HTMLElement;
    const file = this.#view.views.findIndex((view) => view.element.contains(element));
    const hunks = this.#view.views[file]?.hunks;
    if (!hunks) return undefined;
    const hunk = Math.max(
      hunks.findIndex((each) => each.element.contains(element)),
      0,
    );
    // In two columns an unchanged line is drawn twice, and the first stands for both.
    const row = element.closest('.pair')?.firstElementChild ?? element.closest('.line');
    const line = hunks[hunk]?.view.lines.indexOf(row as HTMLElement) ?? -1;
    return line < 0 ? { file, hunk } : { file, hunk, line };
  }

  #goTo(cursor: Cursor, reveal: 'file' | 'cursor'): void {
    const strings = this.#strings;
    this.#cursor = cursor;
    this.#reveal = reveal;
    const line = this.#linesOf(cursor)[cursor.line ?? -1];
    const step = strings.text('reviewStep', {
      position: this.#position + 1,
      count: this.#steps.length,
    });
    const sign = { added: '+', removed: '-', context: '', unmarked: '' }[line?.kind ?? 'context'];
    this.#announcement = line
      ? sign + line.text.slice(0, 300)
      : `${step}, ${this.#view.files[cursor.file]?.path}`;
    this.focus();
    this.requestUpdate();
  }

  #toggle(part: PatchPart): void {
    const { patch, reviewer } = this.subject;
    this.#choose(part, isLeftOut(reviewer.leftOutOf(patch), part));
  }

  #choose(part: PatchPart, included: boolean): void {
    void this.subject.reviewer.choose(this.subject.patch, part, included);
  }

  readonly #point = ({ target }: MouseEvent): void => {
    this.#cursor = this.#placeOf(target) ?? this.#cursor;
    this.#reveal = undefined;
    this.requestUpdate();
  };

  readonly #hover = ({ target, buttons, pointerType }: PointerEvent): void => {
    // Nothing may move under a drag that selects text, nor under a finger.
    const place = buttons === 0 && pointerType !== 'touch' ? this.#placeOf(target) : undefined;
    if (place?.line !== undefined) this.#comments.offerAt(place as Place);
  };

  /** A cursor that has been scrolled out of sight moves to the first hunk in sight, so that keys act on what is seen. */
  readonly #followScroll = (): void => {
    const { top, bottom } = this.getBoundingClientRect();
    const isInSight = (cursor: Cursor): boolean => {
      const box = this.#elementAt(cursor)?.getBoundingClientRect();
      return !!box && box.bottom > top + 30 && box.top < bottom;
    };
    if (this.#reveal || isInSight(this.#cursor)) return;
    this.#cursor = this.#steps.find(isInSight) ?? this.#cursor;
    this.requestUpdate();
  };
}
