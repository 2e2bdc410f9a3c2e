/** Lists, tables, alerts and definitions as models write them, where that departs from CommonMark. */
import type { Alert, Block, Code, ListItem } from '../blocks/block.js';
import { fenceOpenedBy, type IndentedLine } from '../blocks/fences.js';

const anyItem = /^(?:[-+*]|\d{1,9}[.)])[ \t]/;
const bullet = /^[-+*][ \t]/;
const firstItem = /^(?:[-+*]|1[.)])[ \t]/;

/** What is indented under a numbered item belongs to it, even by less than the number's width. */
export function isIndentedTooLittle(item: ListItem, { indent, text }: IndentedLine): boolean {
  const further = indent - item.markerIndent;
  if (!item.isNumbered) return further >= 2 && firstItem.test(text);
  if (bullet.test(text)) return further >= 1;
  return further >= 2 && (firstItem.test(text) || !anyItem.test(text));
}

/**
 * Four columns of indentation do not make code of a fence, nor of a list item that stands under
 * another item, beside one, or under a line that announces it with a colon.
 */
export function isIndentedTooMuch(
  line: IndentedLine,
  open: readonly Block[],
  depth: number,
): boolean {
  if (fenceOpenedBy(line)) return true;
  if (!anyItem.test(line.text)) return false;
  const next = open[depth];
  if (next?.type === 'item' && next.markerIndent === line.indent) return true;
  if (next?.type === 'paragraph' && /[:：]\**$/.test(next.items.at(-1)?.slice(-4) ?? ''))
    return true;
  return open.slice(0, depth).some(({ type }) => type === 'item');
}

/**
 * Code may stand further left than the list item that holds its fence, and so may the closer. A line
 * that looks like the next item, or that follows a blank line, shows that the fence was left open.
 */
export function isCodeLeftOfItem(code: Code, item: ListItem, { text }: IndentedLine): boolean {
  if (text.trimEnd() === code.fence) return true;
  const isFirst = code.items.length === 0;
  if (!anyItem.test(text)) return isFirst || code.items.at(-1)?.trim() !== '';
  // A diff or a YAML list starts with a dash too.
  return (
    isFirst &&
    bullet.test(text) &&
    (item.isNumbered || /^(?:diff|patch|ya?ml)$/i.test(code.language))
  );
}

/** A delimiter row may have more or fewer cells than the header, if both are plainly rows. */
export const isMiscountedTable = (header: string, delimiterRow: string, cells: number): boolean =>
  header.includes('|') && (cells > 1 || (header[0] === '|' && delimiterRow[0] === '|'));

const alertMarker = /^(\*\*)?\\?\[!(note|tip|important|warning|caution)\\?\]\1[ \t]*/i;

/** GitHub's marker at the start of a quotation. Text may follow it on the same line. */
export function alertOpenedBy(text: string): { alert: Alert; length: number } | undefined {
  const [marker, , name] = alertMarker.exec(text) ?? [];
  return marker ? { alert: name?.toLowerCase() as Alert, length: marker.length } : undefined;
}

/** "[1]: timeout" explains a number. It defines no link, even if "[1]" stands in the text. */
export const isLegend = (label: string, address: string): boolean =>
  /^\d+$/.test(label) && !/[/:#]|\w\.\w/.test(address);
