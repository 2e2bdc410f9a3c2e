import type { Table } from '../blocks/block.js';
import { splitRow } from '../blocks/table-row.js';
import { directionOf } from '../leniencies/spans.js';
import { createElement, setAttribute } from './nodes.js';
import { onDemand, type Drawing } from './drawing.js';
import { InlineView } from './inline-view.js';
import { Progress, type View } from './view.js';

/** Up to this many rows, the browser sizes the columns. The same rows then fix them for the rest. */
const AUTO_ROWS = 40;

const rightToLeft = /[\u0590-\u08ff]/;

const withLongTable = onDemand(() => import('./long-table.js'));

interface Row {
  element: HTMLElement;
  cells: { element: HTMLElement; text: InlineView; alignment?: string; direction?: string }[];
}

/** One table, however long. Its roles are explicit, because a long one changes its `display`. */
export class TableView implements View<Table> {
  readonly element = createElement('div', { class: 'table', dir: 'auto' });
  readonly #table = createElement('table', { role: 'table', part: 'table' });
  readonly #progress = new Progress();
  readonly #rows: Row[] = [];
  readonly #drawing: Drawing;
  #actions?: HTMLElement;

  constructor(drawing: Drawing) {
    this.#drawing = drawing;
    this.element
      .appendChild(createElement('div', { class: 'rows', tabindex: '0' }))
      .append(this.#table);
  }

  draw(block: Table): void {
    const { items, columns, closed } = block;
    const from = this.#progress.advance(block);
    for (let index = from, source; (source = items[index]) !== undefined; index++) {
      const live = !closed && !source.endsWith('\n');
      const cells = splitRow(source, columns.length, live);
      if (index === 0) setAttribute(this.element, 'dir', directionOf(source) ?? 'auto');
      const row = this.#rows[index] ?? this.#addRow(index);
      this.#fitCells(row, columns.length, index === 0);
      row.cells.forEach((cell, column) => {
        const text = cells[column] ?? '';
        const alignment = columns[column];
        // Other cells follow the table, so that numbers line up with the text around them.
        const direction =
          index > 0 && rightToLeft.test(text) ? (directionOf(text) ?? 'auto') : undefined;
        if (alignment !== cell.alignment)
          setAttribute(cell.element, 'class', (cell.alignment = alignment));
        if (direction !== cell.direction)
          setAttribute(cell.element, 'dir', (cell.direction = direction));
        cell.text.draw(text, live && column === cells.length - 1);
      });
      const group = startsGroup(index) && row.element.parentElement;
      if (group && this.#table.className)
        withLongTable(this.#drawing, ({ sizeGroup }) => sizeGroup(this.#table, group));
    }
    this.#removeRows(items.length);
    if (from <= AUTO_ROWS) this.#fixColumns(block);
    if (closed) {
      this.#actions ??= this.element.appendChild(
        this.#drawing.tableActions(this.#table, this.#drawing),
      );
    } else {
      this.#actions?.remove();
      this.#actions = undefined;
    }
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
    if (cells.length === count) return;
    for (const { element, text } of cells.splice(count)) {
      element.remove();
      text.dispose();
    }
  }

  #removeRows(from: number): void {
    if (from >= this.#rows.length) return;
    for (const row of this.#rows.splice(from).reverse()) {
      this.#fitCells(row, 0, false);
      (row.element.previousSibling ? row.element : row.element.parentElement)?.remove();
    }
  }

  /** Fixes the columns of a long table, and frees those of one that has become short. */
  #fixColumns(block: Table): void {
    const isLong = block.items.length > AUTO_ROWS;
    if (!isLong && !this.#table.className) return;
    setAttribute(this.#table, 'class', isLong ? 'long' : undefined);
    const sample = isLong ? block.items.slice(0, AUTO_ROWS) : [];
    const rows = sample.map((row) => splitRow(row, block.columns.length));
    withLongTable(this.#drawing, ({ fixColumns }) => fixColumns(this.#table, rows));
  }
}

/** Layout visits every group, and every row of the last, so both grow as the root of the length. */
function startsGroup(index: number): boolean {
  const size = 2 ** Math.max(5, Math.round(Math.log2(index) / 2));
  return index < 2 || index === AUTO_ROWS || (index > AUTO_ROWS && index % size === 0);
}
