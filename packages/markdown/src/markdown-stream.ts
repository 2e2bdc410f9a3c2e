import { BlockParser, type LineState } from './blocks/block-parser.js';
import type { Container } from './blocks/block.js';
import { Definitions } from './definitions.js';
import { limits } from './limits.js';

/** NUL, as CommonMark asks, and the two noncharacters that the inline lexer uses as marks. */
const reserved = /[\0\ufdd0\ufdd1]/g;

/** Past its head, a long line is read for good in pieces of this size, so that its draft stays short. */
const PIECE = 256;

/**
 * Turns markdown that arrives in pieces into a tree of blocks. Whole lines are read once and for
 * all. The unfinished line, and the end of the message, are only ever a draft on top of them, so
 * the tree cannot depend on where the pieces were cut.
 */
export class MarkdownStream {
  readonly definitions = new Definitions();
  readonly #parser = new BlockParser(this.definitions);
  #unread = '';
  #isMidLine = false;
  /** A character to drop if it comes next: a byte order mark, or the second half of CRLF. */
  #skippable = '\ufeff';

  write(delta: string): void {
    if (!delta) return;
    this.#parser.tree.discardDraft();
    const added = delta[0] === this.#skippable ? delta.slice(1) : delta;
    this.#skippable = delta.endsWith('\r') ? '\n' : '';
    const text = this.#unread + added.replace(/\r\n?/g, '\n').replace(reserved, '\ufffd');
    let start = 0;
    for (;;) {
      const lineFeed = text.indexOf('\n', start);
      const end = lineFeed < 0 ? text.length : lineFeed;
      for (
        let size;
        end - start > (size = this.#isMidLine ? PIECE : limits.lineHead);
        start += size
      ) {
        this.#parse(text.slice(start, start + size), 'head');
        this.#isMidLine = true;
      }
      if (lineFeed < 0) break;
      this.#parse(text.slice(start, end), 'whole');
      this.#isMidLine = false;
      start = end + 1;
    }
    this.#unread = text.slice(start);
  }

  /** The tree as it should be shown now. It is the same object each time, changed in place. */
  read(ended: boolean): Container {
    const { tree } = this.#parser;
    tree.discardDraft();
    tree.beginDraft();
    if (ended) {
      if (this.#unread) this.#parse(this.#unread, 'last');
      tree.closeFrom(0);
    } else {
      this.#parse(this.#unread.replace(/[\ud800-\udbff]$/, ''), 'live');
    }
    return tree.root;
  }

  #parse(text: string, state: LineState): void {
    if (this.#isMidLine) this.#parser.readRest(text, state);
    else this.#parser.readLine(text, state);
  }
}
