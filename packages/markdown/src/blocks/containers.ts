import { isIndentedTooLittle } from '../leniencies/blocks.js';
import { empty, type Block, type List, type ListItem } from './block.js';
import type { Line } from './line.js';
import type { Tree } from './tree.js';

const listMarker = /^(?:[-+*]|\d{1,9}[.)])(?=[ \t]|$)/;
const taskMarker = /^\[([ xX])\][ \t]+(?=\S)/;

/** Takes a container's marker or indentation from a line that stays inside it. */
export function continues(block: Block, line: Line, isInFence: boolean): boolean {
  switch (block.type) {
    case 'quote':
      return takeQuoteMarker(line);
    case 'item':
      if (line.isBlank && block.items.length === 0) return false;
      if (
        line.indent < block.indent &&
        !line.isBlank &&
        !isInFence &&
        isIndentedTooLittle(block, line)
      ) {
        block.indent = line.indent;
      }
      return takeIndent(line, block.indent);
    case 'footnote':
      return takeIndent(line, Math.max(2, Math.min(line.indent, 4)));
    default:
      return block.type === 'list' || block.type === 'details';
  }
}

function takeIndent(line: Line, columns: number): boolean {
  if (!line.isBlank && line.indent < columns) return false;
  line.takeIndent(columns);
  return true;
}

export function takeQuoteMarker(line: Line): boolean {
  if (line.indent > 3 || line.text[0] !== '>') return false;
  line.takeMarker(1);
  line.takeIndent(1);
  return true;
}

/** Opens a list item, and its list if need be, when the line starts one. */
export function openItem(tree: Tree, line: Line, depth: number, interrupts: boolean): boolean {
  const marker = listMarker.exec(line.text)?.[0];
  if (!marker) return false;
  // In the middle of a paragraph, "1986." is more likely a sentence's end than a list's start.
  if (interrupts && (line.text.trimEnd() === marker || !/^(?:\D|0*1\D)$/.test(marker))) {
    return false;
  }
  const markerIndent = line.indent;
  line.takeMarker(marker.length);
  const padding = line.isBlank || line.indent > 4 ? 1 : line.indent;
  line.takeIndent(padding);

  const parent = tree.open[depth - 1];
  if (parent?.type !== 'list' || parent.marker.at(-1) !== marker.at(-1)) {
    tree.add<List>({ type: 'list', marker, loose: false, ...empty() }, depth);
    depth = tree.open.length;
  }
  const indent = markerIndent + marker.length + padding;
  const isNumbered = marker.length > 1;
  const item = tree.add<ListItem>(
    { type: 'item', indent, markerIndent, isNumbered, ...empty() },
    depth,
  );
  const task = line.indent === 0 && taskMarker.exec(line.text);
  if (task) {
    item.checked = task[1] !== ' ';
    line.takeMarker(task[0].length);
  }
  return true;
}
