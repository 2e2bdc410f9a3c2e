import { createElement, type Grammar, type Span } from '#markdown';
import type { Hunk, PatchLine } from '#patch';
import { ChangeBlock } from './change-block.js';
import { widthOf } from './columns.js';
import { createLine, fillLine, GroupedList } from './line-element.js';

/** A line that is still arriving is drawn again and again, so only its start is shown. */
const partialLength = 1000;
/** The sign and the space around it, in characters. */
const signWidth = 3;

/** One version of the file within a hunk: its line numbers, and the state of its highlighting. */
class Side {
  #context: Parameters<Grammar['resume']>[1];

  constructor(
    public number: number | undefined,
    private readonly grammar: Grammar | undefined,
  ) {}

  highlight(lines: readonly PatchLine[]): Span[][] {
    const texts = lines.map(({ text }) => text);
    const result = this.grammar?.resume(texts, this.#context);
    this.#context = result?.context ?? this.#context;
    return result?.lines ?? texts.map((text) => [{ text }]);
  }

  /** Highlights lines that both sides have: once, if nothing is open on either. */
  highlightWith(other: Side, lines: readonly PatchLine[]): Span[][] {
    const isAlike = this.#context === other.#context || !(this.#isInside || other.#isInside);
    const spans = this.highlight(lines);
    if (isAlike) other.#context = this.#context;
    else other.highlight(lines);
    return spans;
  }

  get #isInside(): boolean {
    return Boolean(this.#context?.state);
  }

  advance(): void {
    if (this.number !== undefined) this.number++;
  }
}

/**
 * Draws a hunk by appending. The lines stand in the patch's order, which is what a screen reader
 * gets; styles alone put them side by side.
 */
export class HunkView {
  readonly rows = new GroupedList('rows');
  /** The element of each line that has been drawn. */
  readonly lines: HTMLElement[] = [];
  /** How many characters wide the widest of them is, with its gutter. */
  width = 0;
  readonly #old: Side;
  readonly #new: Side;
  readonly #numberWidth: number;
  #block: ChangeBlock | undefined;
  #erasePartial: (() => void) | undefined;

  /** `firstLine` numbers a hunk whose header has no numbers. */
  constructor(
    readonly hunk: Hunk,
    grammar: Grammar | undefined,
    firstLine: number | undefined,
  ) {
    this.#old = new Side(hunk.range?.oldStart ?? firstLine, grammar);
    this.#new = new Side(hunk.range?.newStart ?? firstLine, grammar);
    // Widening the gutter later would restyle every line, so it is sized once.
    const { oldStart = 0, oldCount = 0, newStart = 0, newCount = 0 } = hunk.range ?? {};
    const digits = Math.min(`${Math.max(oldStart + oldCount, newStart + newCount, 100)}`.length, 8);
    this.#numberWidth = this.#new.number === undefined ? 0 : digits + 1;
    this.rows.element.style.setProperty('--_number', `${this.#numberWidth}ch`);
  }

  /** Draws up to `count` more lines, and returns how many that was. */
  draw(count: number): number {
    this.showPartial(undefined);
    this.#finishLastLine();
    const lines = this.hunk.lines.slice(this.lines.length, this.lines.length + count);
    const highlighted = runsOf(lines)
      .flatMap((run) => this.#highlight(run))
      .values();
    for (const line of lines) {
      const { kind } = line;
      const spans = highlighted.next().value ?? [];
      const { element } = this.#place(kind, spans);
      this.#block?.settle({ line, element, spans });
      if (kind !== 'added') this.#old.advance();
      if (kind !== 'removed') this.#new.advance();
      this.lines.push(element);
      this.#finishLastLine();
    }
    return lines.length;
  }

  /** Shows the line that is still arriving, in the place that it will keep. */
  showPartial(line: PatchLine | undefined): void {
    this.#erasePartial?.();
    this.#erasePartial = undefined;
    if (!line) return;
    const spans = [{ text: line.text.slice(0, partialLength).replace(/[\r\ud800-\udbff]$/, '') }];
    const { element, erase } = this.#place(line.kind, spans);
    fillLine(element, spans);
    this.#erasePartial = erase;
  }

  #highlight(run: readonly PatchLine[]): Span[][] {
    const kind = run[0]?.kind;
    if (kind === 'removed') return this.#old.highlight(run);
    return kind === 'added' ? this.#new.highlight(run) : this.#new.highlightWith(this.#old, run);
  }

  #place(kind: PatchLine['kind'], spans: Span[]): { element: HTMLElement; erase(): void } {
    const number = (side: Side, isAbsent: boolean): string =>
      `${isAbsent ? '' : (side.number ?? '')}`.padStart(this.#numberWidth);
    const element = createLine(
      kind,
      number(this.#old, kind === 'added'),
      number(this.#new, kind === 'removed'),
    );
    let [list, row] = [this.rows, element];
    if (kind === 'added' || kind === 'removed') {
      if (!this.#block || (kind === 'removed' && this.#block.added.length > 0)) {
        this.#block = new ChangeBlock();
        this.rows.push(this.#block.element);
      }
      list = this.#block[kind];
    } else {
      this.#block = undefined;
      fillLine(element, spans);
      row = withTwin(element);
    }
    list.push(row);
    return { element, erase: () => list.pop(row) };
  }

  /** A missing newline is marked on the line after, so it may be known only once its line is drawn. */
  #finishLastLine(): void {
    const line = this.hunk.lines[this.lines.length - 1];
    if (!line) return;
    this.width = Math.max(this.width, this.#numberWidth + signWidth + widthOf(line));
    if (line.ending === '')
      this.lines.at(-1)?.setAttribute('data-note', '\\ No newline at end of file');
  }
}

/** Cuts lines wherever their kind changes. */
function runsOf(lines: readonly PatchLine[]): PatchLine[][] {
  const runs: PatchLine[][] = [];
  for (const line of lines) {
    const run = runs.at(-1);
    if (run?.[0]?.kind === line.kind) run.push(line);
    else runs.push([line]);
  }
  return runs;
}

/** An unchanged line, with the copy that shows on the new side of a split view. */
function withTwin(line: HTMLElement): HTMLElement {
  const twin = line.cloneNode(true) as HTMLElement;
  twin.classList.add('twin');
  twin.setAttribute('aria-hidden', 'true');
  twin.setAttribute('data-chrome', '');
  const pair = createElement('div', { class: 'pair' });
  pair.append(line, twin);
  return pair;
}
