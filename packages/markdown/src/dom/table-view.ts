import type { Table } from '../blocks/block.js';
import { splitRow } from '../blocks/table-row.js';
import { directionOf } from '../leniencies/spans.js';
import { createElement, setAttribute } from './nodes.js';
import type { Drawing } from './drawing.js';
import { InlineView } from './inline-view.js';
import { fixColumns, sizeGroup } from './long-table.js';
import { Progress, type View } from './view.js';

/** Up to this many rows, the browser sizes the columns. The same rows then fix them for the rest. */
const AUTO_ROWS = 40;

const rightToLeft = /[\u0590-\u08ff]/;

interface Row {
  element: HTMLElement;
  cells: { element: HTMLElement; text: InlineView }[];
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
      row.cells.forEach(({ element, text }, column) => {
        const cell = cells[column] ?? '';
        setAttribute(element, 'class', columns[column]);
        // Other cells follow the table, so that numbers line up with the text around them.
        setAttribute(
          element,
          'dir',
          index > 0 && rightToLeft.test(cell) ? (directionOf(cell) ?? 'auto') : undefined,
        );
        text.draw(cell, live && column === cells.length - 1);
      });
      const group = startsGroup(index) && row.element.parentElement;
      if (group) sizeGroup(this.#table, group);
    }
    this.#removeRows(items.length);
    if (from <= AUTO_ROWS) this.#fixColumns(block);
    if (!closed) this.#actions?.remove();
    else if (!this.#actions?.parentNode)
      this.element.append((this.#actions ??= this.#drawing.tableActions(this.#drawing)));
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
    for (const row of this.#rows.splice(from).reverse()) {
      this.#fitCells(row, 0, false);
      (row.element.previousSibling ? row.element : row.element.parentElement)?.remove();
    }
  }

  /** Fixes the columns of a long table, and frees those of one that has become short. */
  #fixColumns(block: Table): void {
    if (block.items.length <= AUTO_ROWS && !this.#table.className) return;
    const sample = this.#rows.length > AUTO_ROWS ? block.items.slice(0, AUTO_ROWS) : [];
    fixColumns(
      this.#table,
      sample.map((row) => splitRow(row, block.columns.length)),
    );
  }
}

/** Layout visits every group, and every row of the last, so both grow as the root of the length. */
function startsGroup(index: number): boolean {
  const size = 2 ** Math.max(5, Math.round(Math.log2(index) / 2));
  return index < 2 || index === AUTO_ROWS || (index > AUTO_ROWS && index % size === 0);
}
