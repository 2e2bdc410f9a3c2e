import { Lexer } from 'marked';
import { footnoteKey, type Definitions } from '../definitions.js';
import { alertOpenedBy, isCodeLeftOfItem, isIndentedTooMuch } from '../leniencies/blocks.js';
import {
  beginsEnvelope,
  endOfFence,
  envelope,
  envelopeOpenedBy,
  fenceAfterText,
  mayCloseFence,
} from '../leniencies/fences.js';
import { continuesFormula, formulaCloserAfter } from '../leniencies/formulas.js';
import { limits } from '../limits.js';
import {
  empty,
  isContainer,
  isProse,
  type Alignment,
  type Block,
  type Code,
  type Prose,
  type Table,
} from './block.js';
import { code } from './code.js';
import { continues, openItem, takeQuoteMarker } from './containers.js';
import { fenceOpenedBy, isDiff } from './fences.js';
import { Line } from './line.js';
import { columnsOf, splitRow } from './table-row.js';
import { prose, Tree } from './tree.js';
import { isUndecided, mayBeDelimiterRow } from './undecided.js';

/**
 * A `whole` line has its line feed. The line without one is `live` while more may come, and else
 * the `last`. A `head` is a part of a very long line.
 */
export type LineState = 'whole' | 'head' | 'live' | 'last';

const { hr, heading } = Lexer.rules.block.gfm;
const mayStartBlock = /^[-+*_=#`~>|:<[\d]/;
const setextUnderline = /^(?:=+|-+)[ \t]*$/;
const footnoteMarker = /^\[\^([^\s[\]]+)\]:[ \t]*/;
const disclosureTag = /^<(\/?(?:details|summary))(?:\s[^<>]*)?>[ \t]*/i;
const codeSpanOrClosingTag = /`[^`]*`|(<\/(?:details|summary)>)/gi;

/**
 * Sorts lines into blocks by the CommonMark algorithm, which needs each line only once. That is
 * why it is not left to marked, whose block lexer would have to start a long block over each time.
 */
export class BlockParser {
  readonly tree: Tree;
  #state: LineState = 'whole';
  /** How many of the open blocks the current line is inside. */
  #depth = 1;
  readonly #definitions: Definitions;

  constructor(definitions: Definitions) {
    this.#definitions = definitions;
    this.tree = new Tree(definitions);
  }

  get #lineEnd(): string {
    return this.#state === 'whole' ? '\n' : '';
  }

  readLine(source: string, state: LineState): void {
    const { tree } = this;
    this.#state = state;
    if (state === 'live' && /^[ \t>]*$/.test(source)) return this.#anticipateTable(true);
    if (tree.size > limits.blocks) return this.#readAsPlainText(source);

    const line = new Line(source);
    this.#enterContainers(line);
    this.#openFenceAfterText(line);
    const { tip } = tree;
    const reachesTip = this.#depth === tree.open.length - 1;
    const isInCode = tip.type === 'code' && (reachesTip || this.#takesCodeLeftOfItem(tip, line));
    if (isInCode && this.#continueCode(tip, line)) return;
    if (isProse(tip) && tip.formulaCloser && this.#continueFormula(line, reachesTip)) return;
    if (line.isBlank) {
      tree.closeFrom(this.#depth);
      tree.blankFrom = tree.open.findLastIndex(({ type }) => type === 'quote');
      return;
    }
    if (state === 'live' && this.#shouldWait(line)) return this.#anticipateTable(true);

    this.#readBlocks(line);
    tree.blankFrom = Infinity;
    if (state === 'live') this.#anticipateTable(false);
  }

  /** Adds what follows the head of a very long line. */
  readRest(text: string, state: LineState): void {
    const { tree } = this;
    const { tip } = tree;
    this.#state = state;
    if (tip.type === 'code') tree.push(tip, text + this.#lineEnd);
    else if (tip.type === 'table') tree.push(tip, tip.items.pop() + text + this.#lineEnd);
    else if (isProse(tip)) tree.extendProse(tip, text);
    else tree.addParagraph(text, tree.open.length);
    if (tip.type === 'heading' && state === 'whole') tree.close();
  }

  #readAsPlainText(source: string): void {
    const { tree } = this;
    const last = tree.open[1];
    const block = last?.type === 'code' && !last.language ? last : tree.add(code(), 1);
    tree.push(block, source + this.#lineEnd);
  }

  /** Takes the markers of the open containers that the line stays inside. */
  #enterContainers(line: Line): void {
    const { open, tip } = this.tree;
    const fence = tip.type === 'code' && tip.fence ? tip : undefined;
    const deepest = fence?.marginDepth ?? open.length;
    for (this.#depth = 1; this.#depth < deepest; this.#depth++) {
      if (!continues(open[this.#depth] as Block, line, fence !== undefined)) break;
    }
  }

  /** Opens the fence that ended the line before, if this line is its code. */
  #openFenceAfterText(line: Line): void {
    const { tree } = this;
    const { tip } = tree;
    const found = tip.type === 'paragraph' && !line.isBlank && fenceAfterText(lastLineOf(tip));
    if (!found) return;
    const block = code(found.open);
    const depth = tree.open.length - 1;
    if (this.#depth < depth && !this.#isLeftOfItem(block, line)) return;
    replaceLastLine(tip, found.prose);
    tree.add(block, depth);
  }

  /** Whether the line has left only list items, and is still code of this fence. */
  #isLeftOfItem(block: Code, line: Line): boolean {
    const left = this.tree.open.slice(this.#depth).filter(isContainer);
    const [item] = left;
    const isInLists = left.every(({ type }) => type === 'item' || type === 'list');
    return isInLists && item?.type === 'item' && isCodeLeftOfItem(block, item, line);
  }

  #takesCodeLeftOfItem(block: Code, line: Line): boolean {
    if (block.marginDepth !== undefined) return this.#depth === block.marginDepth;
    if (!block.fence || !this.#isLeftOfItem(block, line)) return false;
    if (block.items.length > 0) return true;
    // The first line sets the margin for all, so that the code keeps its own indentation.
    for (const left of this.tree.open.slice(this.#depth)) {
      if (left.type === 'item') block.indent += left.indent;
    }
    block.margin = line.indent;
    block.marginDepth = this.#depth;
    return true;
  }

  /** Returns false if the line ends indented code, and so is not part of it. */
  #continueCode(block: Code, line: Line): boolean {
    if (block.fence) this.#continueFence(block, line);
    else if (line.isBlank || line.indent > 3) this.#continueIndentedCode(block, line);
    else return false;
    return true;
  }

  #continueIndentedCode(block: Code, line: Line): void {
    line.takeIndent(block.indent);
    const text = block.blanks + line.rest + this.#lineEnd;
    block.blanks = line.isBlank ? text : '';
    this.tree.blankFrom = line.isBlank ? 0 : Infinity;
    if (!line.isBlank) this.tree.push(block, text);
  }

  #continueFence(block: Code, line: Line): void {
    const { tree } = this;
    const isLive = this.#state === 'live';
    if (isLive && mayCloseFence(block, line)) return;
    if (block.items.length === 0 && beginsEnvelope(line.text) && !isDiff(block))
      block.language = 'diff';
    const end = this.#state === 'head' ? undefined : endOfFence(block, line);
    line.takeIndent(block.margin ?? block.indent);
    tree.blankFrom = Infinity;
    if (!end || (isLive && !end.after)) {
      // Backticks at the end of an unfinished line may be the start of a closer.
      tree.push(block, isLive ? line.rest.replace(/`{1,8}$/, '') : line.rest + this.#lineEnd);
      return;
    }
    if (end.code)
      tree.push(block, `${line.rest.slice(0, line.rest.length - line.text.length)}${end.code}\n`);
    block.terminated = true;
    tree.close();
    this.#depth = tree.open.length;
    if (end.after) this.#readBlocks(new Line(end.after));
  }

  /** Returns whether the line belongs to the display formula that is open. */
  #continueFormula(line: Line, reachesTip: boolean): boolean {
    const { tree } = this;
    const followsBlank = tree.blankFrom !== Infinity;
    if (reachesTip && line.isBlank) {
      tree.blankFrom = tree.open.findLastIndex(({ type }) => type === 'quote');
      return true;
    }
    if (reachesTip && !fenceOpenedBy(line) && (!followsBlank || continuesFormula(line.text))) {
      tree.blankFrom = Infinity;
      this.#addText(line.text);
      return true;
    }
    if (followsBlank) tree.close();
    return false;
  }

  #shouldWait({ text }: Line): boolean {
    const { tip } = this.tree;
    if (tip.type === 'paragraph' && mayBeDelimiterRow(text) && lastLineOf(tip).includes('|')) {
      return true;
    }
    return isUndecided(text);
  }

  /** Opens the containers that a line starts, then gives the rest to a leaf. */
  #readBlocks(line: Line): void {
    const { tree } = this;
    while (!line.isBlank) {
      if (this.#isIndentedCode(line)) {
        if (isProse(tree.tip)) break;
        this.#continueCode(tree.add(code(), this.#depth), line);
        return;
      }
      if (this.#readAlertMarker(line)) continue;
      if (!mayStartBlock.test(line.text)) break;
      if (this.#openLeaf(line)) return;
      if (!this.#openContainer(line)) break;
      this.#depth = tree.open.length;
    }
    if (line.isBlank) return;

    const { tip } = tree;
    if (tip.type === 'table' && this.#depth === tree.open.length - 1) {
      tree.push(tip, line.text + this.#lineEnd);
      tree.size += tip.columns.length;
      return;
    }
    const closingTagAt = this.#closingTagIn(line.text);
    this.#addText(line.text.slice(0, closingTagAt));
    if (closingTagAt) {
      line.takeMarker(closingTagAt);
      this.#readBlocks(line);
    }
  }

  #isIndentedCode(line: Line): boolean {
    if (line.indent < 4 || this.#isDisclosureTag(line)) return false;
    return !isIndentedTooMuch(line, this.tree.open, this.#depth);
  }

  #readAlertMarker(line: Line): boolean {
    const { tip, open } = this.tree;
    const startsQuote =
      tip.type === 'quote' && this.#depth === open.length && tip.items.length === 0;
    const marker = startsQuote && !tip.alert && alertOpenedBy(line.text);
    if (!marker) return false;
    tip.alert = marker.alert;
    line.takeMarker(marker.length);
    return true;
  }

  /** The paragraph that the current line would continue without being lazy. */
  get #paragraph(): Prose | undefined {
    const block = this.tree.open[this.#depth];
    return block?.type === 'paragraph' ? block : undefined;
  }

  #openLeaf(line: Line): boolean {
    const { tree } = this;
    const paragraph = this.#paragraph;
    const depth = this.#depth;
    const { text } = line;
    const fence = fenceOpenedBy(line) ?? envelopeOpenedBy(line);
    if (fence) {
      const block = tree.add(code(fence), depth);
      if (fence.fence === envelope.end) tree.push(block, text + this.#lineEnd);
      return true;
    }
    const [, hashes, title = ''] = heading.exec(text) ?? [];
    if (hashes) {
      const block = tree.add(prose('heading', hashes.length), depth);
      const isHead = this.#state === 'head';
      tree.extendProse(block, isHead ? title : title.trimEnd().replace(/[ \t]#+$/, ''));
      if (this.#state === 'whole') tree.close();
      return true;
    }
    // The remaining kinds are judged by all of their line.
    if (this.#state === 'head') return false;
    if (paragraph && setextUnderline.test(text) && tree.takeDefinitions(paragraph)) {
      const level = text[0] === '=' ? 1 : 2;
      tree.replaceTip({ ...prose('heading', level), items: [...paragraph.items] });
      tree.close();
      return true;
    }
    if (hr.test(text)) {
      tree.add({ type: 'rule', ...empty() }, depth);
      tree.close();
      return true;
    }
    const columns = paragraph && !/^-[ \t]/.test(text) && columnsOf(lastLineOf(paragraph), text);
    if (columns) this.#openTable(paragraph, columns, '\n');
    return Boolean(columns);
  }

  #openContainer(line: Line): boolean {
    const { tree } = this;
    const depth = this.#depth;
    if (this.#readDisclosureTag(line)) return true;
    if (depth >= limits.blockDepth) return false;
    if (takeQuoteMarker(line)) {
      tree.add({ type: 'quote', alert: undefined, ...empty() }, depth);
      return true;
    }
    const [marker, label] = footnoteMarker.exec(line.text) ?? [];
    if (marker && label) {
      tree.add({ type: 'footnote', label, ...empty() }, depth);
      this.#definitions.add(footnoteKey(label), { href: '' });
      line.takeMarker(marker.length);
      return true;
    }
    return openItem(tree, line, depth, this.#paragraph !== undefined);
  }

  get #detailsDepth(): number {
    return this.tree.open.findLastIndex(({ type }) => type === 'details');
  }

  #isDisclosureTag({ text }: Line): boolean {
    return this.#detailsDepth > 0 && disclosureTag.test(text);
  }

  /** Acts on a `details` or `summary` tag. One that is out of place stays text. */
  #readDisclosureTag(line: Line): boolean {
    const { tree } = this;
    const depth = this.#depth;
    const [tag, written] = disclosureTag.exec(line.text) ?? [];
    if (!tag) return false;
    const name = written?.toLowerCase();
    const { tip } = tree;
    if (name === 'details' && depth < limits.blockDepth) {
      tree.add({ type: 'details', ...empty() }, depth);
    } else if (name === 'summary' && tip.type === 'details' && tip.items.length === 0) {
      tree.add(prose('summary'), tree.open.length);
    } else if (name === '/summary' && tip.type === 'summary') {
      tree.close();
    } else if (name === '/details' && this.#detailsDepth > 0) {
      tree.closeFrom(this.#detailsDepth);
    } else {
      return false;
    }
    line.takeMarker(tag.length);
    return true;
  }

  #closingTagIn(text: string): number | undefined {
    if (this.#detailsDepth < 0) return undefined;
    return [...text.matchAll(codeSpanOrClosingTag)].find((match) => match[1] && match.index)?.index;
  }

  #addText(text: string): void {
    const { tree } = this;
    let block = tree.tip;
    if (isProse(block)) {
      // A definition takes effect as soon as the next line cannot be its title.
      const run = block.items[0] ?? '';
      const mayBeDefinition = block.type === 'paragraph' && /^\[[^\n]*(?:\n[^\n]*){0,2}$/.test(run);
      if (mayBeDefinition && !/^["'(]/.test(text)) tree.takeDefinitions(block);
      tree.extendProse(block, block.items[0] ? `\n${text}` : text);
    } else {
      block = tree.addParagraph(text, this.#depth);
    }
    block.formulaCloser = formulaCloserAfter(text, block.formulaCloser);
  }

  #openTable(paragraph: Prose, columns: Alignment[], headerEnd: string): void {
    const { tree } = this;
    const header = lastLineOf(paragraph);
    replaceLastLine(paragraph, '');
    const table = tree.add<Table>({ type: 'table', columns, ...empty() }, tree.open.length - 1);
    tree.push(table, header + headerEnd);
    tree.size += columns.length;
  }

  /** Shows a line that starts with a pipe as a header, before a delimiter row confirms it. */
  #anticipateTable(isWhole: boolean): void {
    const { tip } = this.tree;
    if (tip.type !== 'paragraph' || tip.formulaCloser) return;
    const header = lastLineOf(tip);
    if (header[0] !== '|' || (isWhole && !header.trimEnd().endsWith('|'))) return;
    if (/^\|.*\n/m.test(tip.items.at(-1) ?? '')) return;
    const { length } = splitRow(header, Infinity, !isWhole);
    if (length > limits.tableColumns) return;
    this.#openTable(tip, Array<Alignment>(length).fill(undefined), isWhole ? '\n' : '');
  }
}

function lastLineOf({ items }: Prose): string {
  const run = items.at(-1) ?? '';
  return run.slice(run.lastIndexOf('\n') + 1);
}

function replaceLastLine({ items }: Prose, text: string): void {
  const run = items.pop() ?? '';
  const lineFeed = run.lastIndexOf('\n');
  items.push(text ? run.slice(0, lineFeed + 1) + text : run.slice(0, Math.max(0, lineFeed)));
}
