import { html, nothing, render } from 'lit';
import { createElement, loadedGrammar, loadGrammar, type Grammar } from '#markdown';
import { isLeftOut, type FilePatch, type Hunk, type PatchLine } from '#patch';
import { GroupedList } from './line-element.js';
import { fileHeader, hunkHeader, type Settings } from './headers.js';
import { HunkView } from './hunk-view.js';

/** Hiding fewer lines than this would save less room than the button takes. */
const foldSlack = 6;

const isWholeFile = ({ action }: FilePatch): boolean => action === 'create' || action === 'delete';

/** Whether the file has an old and a new side. Text that is no diff has not. */
const hasSides = (file: FilePatch): boolean =>
  !isWholeFile(file) && (file.path !== '' || Boolean(file.hunks[0]?.header));

/** Draws one file of a patch that may still be growing. */
export class FileView {
  readonly element = createElement('div', { class: 'file' });
  /** False while there are lines to show that have not been drawn. */
  isCurrent = false;

  /** How many characters wide a column must be for none of its lines to wrap. 0 if it has one side. */
  width = 0;
  /** The hunks that have been drawn. */
  hunks: { view: HunkView; element: HTMLElement }[] = [];

  #body = new GroupedList('body');
  /** Each hunk's element outlasts a change of grammar, so that its checkbox keeps focus and clicks. */
  #frames: HTMLElement[] = [];
  #drawnLines = 0;
  /** The hunks that can no longer grow, and their lines. */
  #counted = { hunks: 0, lines: 0 };
  #grammar: Grammar | undefined;
  #hasAskedForGrammar = false;
  #isExpanded = false;

  constructor(
    private readonly file: FilePatch,
    private readonly index: number,
    private readonly settings: Settings,
    /** Called when this file needs drawing although its text has not grown. */
    private readonly invalidate: () => void,
  ) {}

  /** Draws what is new, at most `budget` lines of it. Returns how many it drew. */
  draw(budget: number, isGrowing: boolean, partial?: PatchLine): number {
    const { fold } = this.settings;
    const total = this.#countLines();
    const folds = fold > 0 && total > fold + (isGrowing ? 0 : foldSlack);
    const shown = folds && !this.#isExpanded ? fold : total;
    if (total > 0) this.#followGrammar();
    if (this.#drawnLines > shown) this.#clear();

    const before = this.#drawnLines;
    const target = Math.min(shown, before + budget);
    let view = this.hunks.at(-1)?.view;
    for (;;) {
      this.#drawnLines += view?.draw(target - this.#drawnLines) ?? 0;
      if (hasSides(this.file)) this.width = Math.max(this.width, view?.width ?? 0);
      const next = this.file.hunks[this.hunks.length];
      if (!next || (this.#drawnLines === target && target < total)) break;
      view = this.#addHunk(next);
    }
    const hasRoom = this.#isExpanded || fold <= 0 || total < fold;
    if (this.#drawnLines === total && hasRoom) view?.showPartial(partial);
    this.isCurrent = this.#drawnLines === shown;

    this.#renderFrame(folds, total - shown);
    return this.#drawnLines - before;
  }

  unfold(): void {
    if (this.#isExpanded) return;
    this.#isExpanded = true;
    this.invalidate();
  }

  /** Brings the hunks' headers up to date with the settings. */
  refresh(): void {
    this.hunks.forEach((_, index) => this.#renderHunk(index));
  }

  #countLines(): number {
    const { hunks } = this.file;
    const counted = this.#counted;
    while (counted.hunks < hunks.length - 1)
      counted.lines += hunks[counted.hunks++]?.lines.length ?? 0;
    return counted.lines + (hunks.at(-1)?.lines.length ?? 0);
  }

  #followGrammar(): void {
    const grammar = loadedGrammar(this.file.path);
    if (grammar !== this.#grammar) this.#startOver();
    this.#grammar = grammar;
    if (grammar || this.#hasAskedForGrammar) return;
    this.#hasAskedForGrammar = true;
    void loadGrammar(this.file.path).then((loaded) => loaded && this.invalidate());
  }

  #clear(): void {
    this.#body = new GroupedList('body');
    this.#frames = [];
    this.#startOver();
  }

  #startOver(): void {
    this.hunks = [];
    this.#drawnLines = 0;
  }

  #addHunk(hunk: Hunk): HunkView {
    const firstLine = isWholeFile(this.file) ? this.#drawnLines + 1 : undefined;
    const view = new HunkView(hunk, this.#grammar, firstLine);
    const element = this.#frames[this.hunks.length] ?? this.#addFrame();
    this.#renderHunk(this.hunks.push({ view, element }) - 1);
    return view;
  }

  #addFrame(): HTMLElement {
    const element = createElement('div', { class: 'hunk' });
    this.#frames.push(element);
    this.#body.push(element);
    return element;
  }

  #renderHunk(index: number): void {
    const hunk = this.hunks[index];
    if (!hunk) return;
    const part = { file: this.index, hunk: index };
    hunk.element.classList.toggle('left-out', isLeftOut(this.settings.excluded, part));
    render([hunkHeader(this.file, part, this.settings), hunk.view.rows.element], hunk.element);
  }

  #renderFrame(folds: boolean, hidden: number): void {
    const { file, settings } = this;
    const { strings } = settings;
    this.element.classList.toggle('sided', hasSides(file));
    const button = html`<button
      class="fold"
      data-chrome
      aria-expanded=${this.#isExpanded}
      @click=${this.#toggleFold}
    >
      ${hidden > 0 ? strings.text('diffMoreLines', { count: hidden }) : strings.text('diffFewerLines')}
    </button>`;
    const header = fileHeader(file, this.index, settings);
    render([header, this.#body.element, folds ? button : nothing], this.element);
  }

  readonly #toggleFold = ({ currentTarget }: Event): void => {
    this.#isExpanded = !this.#isExpanded;
    this.invalidate();
    if (this.#isExpanded) return;
    requestAnimationFrame(() => (currentTarget as Element).scrollIntoView({ block: 'nearest' }));
  };
}
