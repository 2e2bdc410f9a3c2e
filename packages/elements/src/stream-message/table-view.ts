import { createElement, setAttribute, splitRow, type Table } from '../../../markdown/src/index.js';
import type { Drawing } from './drawing.js';
import { InlineView } from './inline-view.js';
import { Progress, type View } from './view.js';

/** Up to this many rows, the browser sizes the columns. The same rows then fix them for the rest. */
const AUTO_ROWS = 40;
const ROWS_PER_GROUP = 24;
/** Column widths in characters: the padding, the most that never wraps, and the most that counts. */
const PADDING = 4;
const UNWRAPPED = 20;
const WIDEST = 60;

const rightToLeft = /[\u0590-\u08ff]/;

interface Row {
  element: HTMLElement;
  cells: { element: HTMLElement; text: InlineView }[];
}

/**
 * One table, however long. A browser lays out all rows when one changes, so in a long table each
 * row group becomes a fixed layout of its own, and roles keep the whole a table for screen readers.
 */
export class TableView implements View<Table> {
  readonly element = createElement('div', { class: 'table', dir: 'auto', tabindex: '0' });
  readonly #table = createElement('table', { role: 'table', part: 'table' });
  readonly #progress = new Progress();
  readonly #rows: Row[] = [];
  #widths: number[] = [];
  readonly #drawing: Drawing;

  constructor(drawing: Drawing) {
    this.#drawing = drawing;
    this.element.append(this.#table);
  }

  draw(block: Table): void {
    const { items, columns, closed } = block;
    const from = this.#progress.advance(block);
    for (let index = from, source; (source = items[index]) !== undefined; index++) {
      const live = !closed && !source.endsWith('\n');
      const cells = splitRow(source, columns.length, live);
      const row = this.#rows[index] ?? this.#addRow(index);
      this.#fitCells(row, columns.length, index === 0);
      row.cells.forEach(({ element, text }, column) => {
        const cell = cells[column] ?? '';
        setAttribute(element, 'class', columns[column]);
        // Other cells follow the table, so that numbers line up with the text around them.
        setAttribute(element, 'dir', index > 0 && rightToLeft.test(cell) ? 'auto' : undefined);
        text.draw(cell, live && column === cells.length - 1);
      });
      if (from > AUTO_ROWS && startsGroup(index)) this.#applyWidths(row);
    }
    this.#removeRows(items.length);
    if (from <= AUTO_ROWS && (items.length > AUTO_ROWS || this.#widths.length > 0))
      this.#fixWidths();
  }

  dispose(): void {
    this.#removeRows(0);
  }

  #addRow(index: number): Row {
    if (startsGroup(index)) {
      this.#table.append(createElement(index === 0 ? 'thead' : 'tbody', { role: 'rowgroup' }));
    }
    const row = { element: createElement('tr', { role: 'row' }), cells: [] };
    this.#table.lastElementChild?.append(row.element);
    this.#rows.push(row);
    return row;
  }

  #fitCells({ element: row, cells }: Row, count: number, isHeader: boolean): void {
    while (cells.length < count) {
      const element = createElement(isHeader ? 'th' : 'td');
      element.role = isHeader ? 'columnheader' : 'cell';
      row.append(element);
      cells.push({ element, text: new InlineView(element, this.#drawing) });
    }
    for (const { element, text } of cells.splice(count)) {
      element.remove();
      text.dispose();
    }
  }

  #removeRows(from: number): void {
    for (const row of this.#rows.splice(from).reverse()) {
      this.#fitCells(row, 0, false);
      (row.element.previousSibling ? row.element : row.element.parentElement)?.remove();
    }
  }

  /** Widths come from the length of the text, which needs no layout and is the same every time. */
  #fixWidths(): void {
    const sample = this.#rows.length > AUTO_ROWS ? this.#rows.slice(0, AUTO_ROWS) : [];
    this.#widths = (sample[0]?.cells ?? []).map((_, column) => {
      const lengths = sample.map(({ cells }) => widthOf(cells[column]?.element.textContent ?? ''));
      return Math.min(WIDEST, Math.max(...lengths)) + PADDING;
    });
    const least = sum(this.#widths.map((width) => Math.min(width, UNWRAPPED)));
    setAttribute(this.#table, 'class', least ? 'long' : undefined);
    setLength(this.#table, 'min-width', least ? `${least}ch` : undefined);
    this.#rows.forEach((row, index) => startsGroup(index) && this.#applyWidths(row));
  }

  #applyWidths({ cells }: Row): void {
    // Wide columns give way first, since they are the ones that can wrap.
    const weights = this.#widths.map((width) => Math.min(width, (width + UNWRAPPED) / 2));
    cells.forEach(({ element }, column) => {
      const weight = weights[column];
      setLength(element, 'width', weight ? `${(100 * weight) / sum(weights)}%` : undefined);
    });
  }
}

const startsGroup = (index: number): boolean =>
  index < 2 || (index >= AUTO_ROWS && (index - AUTO_ROWS) % ROWS_PER_GROUP === 0);

const sum = (numbers: readonly number[]): number => numbers.reduce((a, b) => a + b, 0);

/** East Asian characters are twice as wide. */
const widthOf = (text: string): number => text.replace(/[\u2e80-\ud7ff]/g, '..').length;

/** Through the style object, which a strict Content Security Policy allows. */
function setLength(element: HTMLElement, property: string, value: string | undefined): void {
  if (value) element.style.setProperty(property, value);
  else if (element.hasAttribute('style')) element.removeAttribute('style');
}
