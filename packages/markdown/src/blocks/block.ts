import type { Definition } from '../definitions.js';
import type { OpenFence } from './fences.js';

interface Growing<Item> {
  items: Item[];
  /** The items before this index are final, so a view need never look at them again. */
  stable: number;
  /** False while more text may still extend the block. */
  closed: boolean;
}

export type Alert = 'note' | 'tip' | 'important' | 'warning' | 'caution';

export interface Section extends Growing<Block> {
  type: 'document' | 'quote' | 'details';
  alert?: Alert;
}

export interface List extends Growing<Block> {
  type: 'list';
  /** The first item's marker as written, such as `-` or `3.`. */
  marker: string;
  loose: boolean;
}

export interface ListItem extends Growing<Block> {
  type: 'item';
  /** Columns before its content, and before its marker. */
  indent: number;
  markerIndent: number;
  isNumbered: boolean;
  checked?: boolean;
}

export interface Footnote extends Growing<Block> {
  type: 'footnote';
  label: string;
}

/** Its items are runs of inline source. Only very long prose has more than one. */
export interface Prose extends Growing<string> {
  type: 'paragraph' | 'heading' | 'summary';
  level?: number;
  /** What ends the display formula that is open. Until then, no line starts a block. */
  formulaCloser?: string;
}

/** Its items, joined, are the code. Each whole line ends in a line feed. Indented code has no `fence`. */
export interface Code extends Growing<string>, OpenFence {
  type: 'code';
  /** With a `margin`: how many of the open blocks its lines are indented for. */
  marginDepth?: number;
  /** Blank lines that belong to indented code only if more code follows. */
  blanks: string;
  /** Whether the closing fence was seen. */
  terminated: boolean;
}

export type Alignment = 'left' | 'center' | 'right' | undefined;

/** Its items are the source of the rows, header first. Each whole row ends in a line feed. */
export interface Table extends Growing<string> {
  type: 'table';
  columns: Alignment[];
}

export interface Rule extends Growing<never> {
  type: 'rule';
}

/** A link definition. It shows as text unless a link uses it, so that no line vanishes. */
export interface DefinitionLine extends Growing<never> {
  type: 'definition';
  label: string;
  definition: Definition;
  source: string;
}

export type Container = Section | List | ListItem | Footnote;
export type Block = Container | Prose | Code | Table | Rule | DefinitionLine;

export const empty = (): Growing<never> => ({ items: [], stable: 0, closed: false });

export const isProse = (block: Block): block is Prose =>
  block.type === 'paragraph' || block.type === 'heading' || block.type === 'summary';

const containerTypes = new Set(['document', 'quote', 'details', 'list', 'item', 'footnote']);

export const isContainer = (block: Block): block is Container => containerTypes.has(block.type);

export { isDiff } from './fences.js';
