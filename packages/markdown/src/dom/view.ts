import type { Block } from '../blocks/block.js';

/** Keeps some DOM in step with one block. */
export interface View<Drawn extends Block = Block> {
  /** Nothing, if the view draws straight into its parent's element. */
  readonly element?: HTMLElement;
  draw(block: Drawn): void;
  /** Lets go of whatever removing `element` would not. */
  dispose(): void;
}

/** Remembers how much of a block has been drawn in its final form. */
export class Progress {
  #block?: Block;
  #stable = 0;

  /** The first item to draw now. Another block than last time is drawn from its start. */
  advance(block: Block): number {
    const from = block === this.#block ? this.#stable : 0;
    this.#block = block;
    this.#stable = block.stable;
    return from;
  }
}
