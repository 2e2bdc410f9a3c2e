// A browser lays out all rows of a table when one changes. So in a long table each row group is a
// fixed layout of its own, and they all get the same column widths. This loads with the first.

/** Column widths in characters: the padding, the most that never wraps, and the most that counts. */
const PADDING = 4;
const UNWRAPPED = 20;
const WIDEST = 60;

const sum = (numbers: readonly number[]): number => numbers.reduce((a, b) => a + b, 0);

/** Markup takes no room, and East Asian characters take double. */
const widthOf = (cell = ''): number =>
  cell.replace(/\]\([^)]{0,500}\)|[*`[]/g, '').replace(/[\u2e80-\ud7ff]/g, '..').length;

const sharesOf = new WeakMap<Element, number[]>();

/**
 * Fixes the columns by the text of some rows, which needs no layout and is the same every time.
 * Without rows, the browser sizes the columns again.
 */
export function fixColumns(table: HTMLTableElement, rows: readonly string[][]): void {
  const widths = (rows[0] ?? []).map(
    (_, column) => Math.min(WIDEST, Math.max(...rows.map((row) => widthOf(row[column])))) + PADDING,
  );
  // Wide columns give way first, since they are the ones that can wrap.
  const weights = widths.map((width) => Math.min(width, (width + UNWRAPPED) / 2));
  sharesOf.set(
    table,
    weights.map((weight) => (100 * weight) / sum(weights)),
  );
  const least = sum(widths.map((width) => Math.min(width, UNWRAPPED)));
  setLength(table, 'min-width', least, 'ch');
  for (const group of table.children) sizeGroup(table, group);
}

/** In a fixed layout, the first row sets the widths. */
export function sizeGroup(table: HTMLTableElement, group: Element): void {
  const shares = sharesOf.get(table);
  for (const cell of group.querySelector('tr')?.cells ?? [])
    setLength(cell, 'width', shares?.[cell.cellIndex], '%');
}

/** Through the style object, which a strict Content Security Policy allows. */
function setLength(
  element: HTMLElement,
  name: string,
  value: number | undefined,
  unit: string,
): void {
  if (value) element.style.setProperty(name, value + unit);
  else if (element.hasAttribute('style')) element.removeAttribute('style');
}
