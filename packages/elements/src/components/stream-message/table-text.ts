/** A drawn table as CSV or as tab-separated text, in which no cell runs as a spreadsheet formula. */

/** What a cell says: a formula's TeX, an image's description, and none of our own marks. */
function textOf(node: Node): string {
  if (!(node instanceof Element)) return node.textContent ?? '';
  if (node.matches('[data-chrome], .citation')) return '';
  if (node.localName === 'br') return '\n';
  return (
    node.getAttribute('alttext') ??
    node.getAttribute('alt') ??
    [...node.childNodes].map(textOf).join('')
  );
}

/** Spreadsheets in East Asian languages also start a formula at the full-width signs. */
const startsFormula = /^\s*[=+\-@＝＋－＠]/;
/** A signed number, or a dash for an empty cell, has nothing in it to run. */
const isHarmless = /^[+-](?:[$€£¥]?\d[\d.,]*(?:e[+-]?\d+)?%?)?$/i;

function fieldOf(text: string, needsQuotes: RegExp): string {
  const inert = startsFormula.test(text) && !isHarmless.test(text) ? `'${text}` : text;
  return needsQuotes.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

const linesOf = (table: HTMLTableElement, separator: string, needsQuotes: RegExp): string[] =>
  [...table.rows].map(({ cells }) =>
    [...cells].map((cell) => fieldOf(textOf(cell), needsQuotes)).join(separator),
  );

/** RFC 4180, after the byte order mark without which Excel would not read it as UTF-8. */
export const asCsv = (table: HTMLTableElement): string =>
  `\ufeff${linesOf(table, ',', /[",;\t\r\n]/).join('\r\n')}\r\n`;

/** What a spreadsheet pastes as cells. */
export const asTabSeparated = (table: HTMLTableElement): string =>
  linesOf(table, '\t', /^"|[\t\r\n]/).join('\n');
