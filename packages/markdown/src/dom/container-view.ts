import type { Block, Container, List } from '../blocks/block.js';
import { appendGrouped, createElement, removeGrouped, setAttribute } from './nodes.js';
import type { Drawing } from './drawing.js';
import { DefinitionView } from './definition-view.js';
import { FenceView } from './fence-view.js';
import { createFootnote } from './footnotes.js';
import { ProseView } from './prose-view.js';
import { TableView } from './table-view.js';
import { Progress, type View } from './view.js';

/**
 * A browser visits every child of a list when one changes, and no style prevents that. So past this
 * many, the new items of a growing list wait in groups without a role, until it ends.
 */
const LONG_LIST = 32;

/** The document, a quotation, a list, an item, a footnote or a disclosure. */
export class ContainerView implements View<Container> {
  readonly #progress = new Progress();
  readonly #children: { kind: string; view: View }[] = [];
  readonly #drawing: Drawing;
  /** The element that takes its direction from the first text in this one. */
  readonly #directed: HTMLElement;
  /** In a growing list, the index of the first item that is in a group. */
  #groupedFrom?: number;

  constructor(
    readonly element: HTMLElement,
    drawing: Drawing,
    directed = element,
  ) {
    this.#directed = directed;
    this.#drawing = drawing;
  }

  draw(block: Container): void {
    if (block.type === 'list') this.#prepareList(block);
    for (let index = this.#progress.advance(block), item; (item = block.items[index]); index++) {
      const shown = asMeant(item);
      const kind = kindOf(shown);
      const child = this.#children[index];
      if (child?.kind === kind) {
        child.view.draw(shown);
        continue;
      }
      this.#removeChildren(index);
      const view = this.#createChild(shown, block, index);
      this.#children.push({ kind, view });
      view.draw(shown);
      if (view.element) this.#place(view.element, block, index);
    }
    this.#removeChildren(block.items.length);
  }

  dispose(): void {
    for (const { view } of this.#children) view.dispose();
  }

  #place(child: HTMLElement, { type, closed }: Container, index: number): void {
    const { element } = this;
    if (type !== 'list') return appendGrouped(element, child, index, 'div');
    if (closed || index < LONG_LIST) return element.append(child);
    this.#groupedFrom = Math.min(this.#groupedFrom ?? index, index);
    appendGrouped(element, child, index - this.#groupedFrom, 'div', { direct: 0 });
  }

  #prepareList({ marker, loose, items, closed }: List): void {
    const isLong = items.length > LONG_LIST;
    if (closed && this.#groupedFrom !== undefined) {
      this.#groupedFrom = undefined;
      const isGrowing = (): boolean => this.#groupedFrom !== undefined;
      this.#drawing.waitFor(
        import('./long-list.js').then(({ ungroupItems }) => ungroupItems(this.element, isGrowing)),
      );
    }
    const start = parseInt(marker, 10);
    setAttribute(this.element, 'start', start >= 0 && start !== 1 ? String(start) : undefined);
    const classes = [loose && 'loose', isLong && 'many'].filter(Boolean).join(' ');
    setAttribute(this.element, 'class', classes || undefined);
  }

  #removeChildren(from: number): void {
    if (from >= this.#children.length) return;
    for (const { view } of this.#children.splice(from).reverse()) {
      view.dispose();
      if (view.element) removeGrouped(this.element, view.element);
    }
  }

  #createChild(block: Block, parent: Container, index: number): View {
    const drawing = this.#drawing;
    // An element with dir="auto" ignores children that have a direction of their own.
    const setsParentDirection = index === 0 && parent.type !== 'document' && parent.type !== 'list';
    const dir = setsParentDirection ? undefined : 'auto';
    const directed = setsParentDirection ? this.#directed : undefined;
    switch (block.type) {
      case 'paragraph':
        // Without a <p> of its own, an item's text need not move when the list turns out to be loose.
        return setsParentDirection && (parent.type === 'item' || parent.type === 'footnote')
          ? new ProseView(this.element, drawing, { isLead: true })
          : new ProseView(createElement('p', { dir }), drawing, { directed });
      case 'heading':
        return new ProseView(createElement(`h${block.level}` as 'h1', { dir }), drawing, {
          directed,
        });
      case 'summary':
        return new ProseView(createElement('summary'), drawing, { directed });
      case 'definition':
        return new DefinitionView(drawing);
      case 'code':
        return new FenceView(drawing);
      case 'table':
        return new TableView(drawing);
      case 'rule':
        return { element: createElement('hr'), draw() {}, dispose() {} };
      case 'list':
        return new ContainerView(createElement(isOrdered(block) ? 'ol' : 'ul'), drawing);
      case 'item':
        return new ContainerView(createItem(block.checked, drawing), drawing);
      case 'footnote':
        return new ContainerView(createFootnote(block.label, drawing), drawing);
      default: {
        const tag = block.type === 'quote' ? 'blockquote' : 'details';
        const element = createElement(tag, {
          dir,
          class: block.alert,
          role: block.alert && 'note',
        });
        if (block.alert) drawing.label(element, `${block.alert}Alert`);
        return new ContainerView(element, drawing, directed);
      }
    }
  }
}

const isOrdered = ({ marker }: List): boolean => marker.length > 1;

/** "365." on its own is an answer, not a list. */
function asMeant(block: Block): Block {
  const isBareNumber =
    block.type === 'list' &&
    isOrdered(block) &&
    block.items.length === 1 &&
    block.items[0]?.items.length === 0;
  return isBareNumber
    ? { type: 'paragraph', items: [block.marker], stable: 0, closed: true }
    : block;
}

/** Blocks of one kind can be drawn by the same view. */
function kindOf(block: Block): string {
  switch (block.type) {
    case 'heading':
      return `h${block.level}`;
    case 'list':
      return isOrdered(block) ? 'ol' : 'ul';
    case 'item':
      return block.checked === undefined ? 'item' : `task ${block.checked}`;
    case 'code':
      return `code ${block.language}`;
    case 'footnote':
      return `footnote ${block.label}`;
    case 'quote':
      return block.alert ?? 'quote';
    default:
      return block.type;
  }
}

function createItem(checked: boolean | undefined, drawing: Drawing): HTMLElement {
  const item = createElement('li', { dir: 'auto' });
  if (checked === undefined) return item;
  const box = createElement('input', { type: 'checkbox', disabled: '' });
  box.defaultChecked = checked;
  item.className = 'task';
  item.append(drawing.label(box, checked ? 'taskDone' : 'taskNotDone'));
  return item;
}
