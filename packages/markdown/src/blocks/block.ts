interface Growing<Item> {
  items: Item[];
  /** The items before this index are final, so a view need never look at them again. */
  stable: number;
  /** False while more text may still extend the block. */
  closed: boolean;
}

export interface Section extends Growing<Block> {
  type: 'document' | 'quote' | 'details';
}

export interface List extends Growing<Block> {
  type: 'list';
  /** The first item's marker as written, such as `-` or `3.`. */
  marker: string;
  loose: boolean;
}

export interface ListItem extends Growing<Block> {
  type: 'item';
  indent: number;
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

/** Its items, joined, are the code. Each whole line ends in a line feed. */
export interface Code extends Growing<string> {
  type: 'code';
  language: string;
  /** The opening fence, or nothing for indented code. */
  fence: string;
  indent: number;
  /** Fences that are open inside a fence of markdown. */
  nested: number;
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

export type Container = Section | List | ListItem | Footnote;
export type Block = Container | Prose | Code | Table | Rule;

export const empty = (): Growing<never> => ({ items: [], stable: 0, closed: false });

export const isProse = (block: Block): block is Prose =>
  block.type === 'paragraph' || block.type === 'heading' || block.type === 'summary';

export const isContainer = (block: Block): block is Container =>
  !isProse(block) && block.type !== 'code' && block.type !== 'table' && block.type !== 'rule';

export { isDiff } from './fences.js';
