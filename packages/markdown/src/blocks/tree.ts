import { afterDefinitions, type Definitions } from '../definitions.js';
import { limits } from '../limits.js';
import { empty, isContainer, type Block, type Container, type Prose } from './block.js';
import { scanInline } from '../inline/scan.js';

/** Places to end a run, best first: a line's end, a sentence's end, any space. */
const boundaries = [/(?=\n)/g, /(?<=[.!?])(?= )|(?<=[。！？])/g, /(?= )/g];
const TRIES_PER_KIND = 4;

/**
 * Where to cut prose that has outgrown one run: late, and if possible outside any span. It depends
 * on the first `limits.run` characters alone, so every way of streaming a text cuts it alike.
 */
function firstRunLength(text: string): number {
  const from = limits.run / 2;
  const window = text.slice(from, limits.run);
  let fallback: number | undefined;
  for (const boundary of boundaries) {
    const cuts = Array.from(window.matchAll(boundary), ({ index }) => from + index);
    fallback ??= cuts.at(-1);
    const cut = cuts.slice(-TRIES_PER_KIND).findLast((at) => isBalanced(text.slice(0, at)));
    if (cut) return cut;
  }
  return fallback ?? limits.run - (/[\ud800-\udbff]$/.test(window) ? 1 : 0);
}

function isBalanced(text: string): boolean {
  const { openers, unfinished } = scanInline(text, true);
  return !unfinished && !openers.some((opener) => opener.likely);
}

/**
 * The blocks so far, and the path to the one that is open. Only blocks on that path ever change,
 * which is what makes a draft cheap to take back.
 */
export class Tree {
  readonly root: Container = { type: 'document', ...empty() };
  open: Block[] = [this.root];
  /** After a blank line, the depth from which it separates blocks. Otherwise infinite. */
  blankFrom = Infinity;
  size = 0;
  #undo?: () => void;
  readonly #definitions: Definitions;

  constructor(definitions: Definitions) {
    this.#definitions = definitions;
  }

  get tip(): Block {
    return this.open.at(-1) ?? this.root;
  }

  /** Makes every change from now on provisional, until `discardDraft`. */
  beginDraft(): void {
    const { open, blankFrom, size } = this;
    const saved = open.map((block) => ({
      block,
      fields: { ...block },
      length: block.items.length,
      last: block.items.at(-1),
    }));
    const definitionCount = this.#definitions.count;
    this.open = [...open];
    this.#undo = () => {
      Object.assign(this, { open, blankFrom, size });
      this.#definitions.truncate(definitionCount);
      for (const { block, fields, length, last } of saved) {
        Object.assign(block, fields).items.length = length;
        if (last !== undefined) block.items[length - 1] = last;
      }
    };
  }

  discardDraft(): void {
    this.#undo?.();
    this.#undo = undefined;
  }

  push<Item>(block: Block & { items: Item[] }, item: Item): void {
    if (!this.#undo) block.stable = block.items.length;
    (block.items as Item[]).push(item);
  }

  /** Opens a block inside the first `depth` open ones, closing the others. */
  add<Added extends Block>(block: Added, depth: number): Added {
    this.closeFrom(depth);
    while (!canHold(this.tip, block)) this.close();
    const parent = this.tip as Container;
    const listDepth = this.open.length - (parent.type === 'item' ? 2 : 1);
    const list = this.open[listDepth];
    if (list?.type === 'list' && parent.items.length > 0 && listDepth >= this.blankFrom) {
      list.loose = true;
    }
    this.push<Block>(parent, block);
    this.open.push(block);
    this.size += block.type === 'code' ? limits.blocksPerCodeBlock : 1;
    return block;
  }

  addParagraph(text: string, depth: number): Prose {
    const paragraph = this.add<Prose>(prose('paragraph'), depth);
    this.extendProse(paragraph, text);
    return paragraph;
  }

  extendProse(block: Prose, text: string): void {
    let run = (block.items.pop() ?? '') + text;
    while (run.length > limits.run) {
      const length = firstRunLength(run);
      this.push(block, run.slice(0, length));
      run = run.slice(length);
    }
    this.push(block, run);
  }

  /** Moves link definitions out of the open paragraph, into blocks before it. Returns whether text is left. */
  takeDefinitions(paragraph: Prose): boolean {
    const { items } = paragraph;
    if (items.length > 1) return true;
    const parent = this.open.at(-2) as Container;
    items[0] = afterDefinitions(items[0] ?? '', (label, definition, source) => {
      this.#definitions.add(label, definition);
      parent.items[parent.items.length - 1] = {
        type: 'definition',
        label,
        definition,
        source,
        ...empty(),
      };
      this.push<Block>(parent, paragraph);
      this.size++;
    });
    return items[0] !== '';
  }

  closeFrom(depth: number): void {
    while (this.open.length > depth) this.close();
  }

  close(): void {
    const block = this.tip;
    block.closed = true;
    const isEmpty = block.type === 'paragraph' && !this.takeDefinitions(block);
    this.open.pop();
    if (isEmpty) this.tip.items.pop();
  }

  /** Puts another block in the place of the open one. */
  replaceTip(block: Block): void {
    this.open.pop();
    const { items } = this.tip as Container;
    items[items.length - 1] = block;
    this.open.push(block);
  }
}

export const prose = (type: Prose['type'], level?: number): Prose => ({
  type,
  level,
  formulaCloser: undefined,
  ...empty(),
});

const canHold = (parent: Block, child: Block): boolean =>
  isContainer(parent) && (parent.type === 'list') === (child.type === 'item');
