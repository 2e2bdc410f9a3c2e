import { isMiscountedTable } from '../leniencies/blocks.js';
import { limits } from '../limits.js';
import type { Alignment } from './block.js';

const pipes = /\\.|\|/g;
const pipesOutsideSpans = /\\.|(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)|\$(?![\s\d])[^$]*[^\s$]\$(?!\w)|\|/g;
const pipesOutsideOpenSpans = new RegExp(`${pipesOutsideSpans.source}|\`.*`, 'g');

function split(row: string, separators: RegExp): string[] {
  const cells: string[] = [];
  let start = row.startsWith('|') ? 1 : 0;
  separators.lastIndex = start;
  for (let match; (match = separators.exec(row));) {
    if (match[0] !== '|') continue;
    cells.push(row.slice(start, match.index));
    start = separators.lastIndex;
  }
  if (start < row.length) cells.push(row.slice(start));
  return cells;
}

/**
 * The source of each cell of a row. A pipe inside code or a formula stays in its cell, unless the
 * row is complete only without that rule. Surplus cells join the last, where GFM would drop them.
 */
export function splitRow(source: string, columns = Infinity, live = false): string[] {
  const row = source.trim();
  let cells = split(row, pipes);
  if (row.length <= limits.run && /[`$]/.test(row) && (live || cells.length !== columns)) {
    cells = split(row, live ? pipesOutsideOpenSpans : pipesOutsideSpans);
  }
  if (cells.length > columns) cells.push(cells.splice(columns - 1).join('|'));
  return cells.map((cell) => cell.trim().replaceAll('\\|', '|'));
}

/** The columns that a delimiter row declares, if it is one and it fits the header. */
export function columnsOf(header: string, delimiterRow: string): Alignment[] | undefined {
  if (!/^[|:\- \t]+$/.test(delimiterRow) || !/[|:]/.test(delimiterRow)) return undefined;
  const cells = splitRow(delimiterRow);
  if (cells.length === 0 || !cells.every((cell) => /^:?-+:?$/.test(cell))) return undefined;
  const headers = splitRow(header).length;
  const fits = cells.length === headers || cells.length === split(header.trim(), pipes).length;
  if (!fits && !isMiscountedTable(header, delimiterRow, cells.length)) return undefined;
  const length = fits ? cells.length : headers;
  if (length === 0 || length > limits.tableColumns) return undefined;
  return Array.from({ length }, (_, column) => alignmentOf(cells[column] ?? ''));
}

function alignmentOf(cell: string): Alignment {
  if (cell.endsWith(':')) return cell.startsWith(':') ? 'center' : 'right';
  return cell.startsWith(':') ? 'left' : undefined;
}
