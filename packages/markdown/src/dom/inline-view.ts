import { createElement, setAttribute, updateText } from './nodes.js';
import type { Inline, Link, Picture } from '../inline/inline.js';
import { parseInline } from '../inline/parse-inline.js';
import { onDemand, type Drawing } from './drawing.js';
import { createFootnoteMark } from './footnotes.js';
import { drawFormula } from './formula-view.js';

const withImages = onDemand(() => import('./images.js'));

// A link opens a new tab, because leaving the page would lose the conversation.
const linkAttributes = { part: 'link', target: '_blank', rel: 'noopener noreferrer' };

/** Draws one run of inline source at the start of an element, changing as little as it can. */
export class InlineView {
  #source = '';
  #live = false;
  #nodes: readonly Inline[] = [];
  /** Each definition that the nodes depend on, as it was when they were made. */
  #definitionsUsed?: Map<string, string>;
  readonly #parent: Element;
  readonly #drawing: Drawing;
  readonly #skip: number;

  /** `skip` counts the children that come before the text, such as a task's checkbox. */
  constructor(parent: Element, drawing: Drawing, skip = 0) {
    this.#parent = parent;
    this.#drawing = drawing;
    this.#skip = skip;
  }

  get nodeAfter(): ChildNode | null {
    this.#drawing.beforeRedraw?.(this.#parent);
    return this.#parent.childNodes[this.#skip + this.#nodes.length] ?? null;
  }

  draw(source: string, live: boolean): void {
    if (source === this.#source && live === this.#live) return;
    this.#source = source;
    this.#live = live;
    this.#redraw();
  }

  /** Draws again if a definition that it depends on has changed. */
  refresh(): void {
    for (const [label, used] of this.#definitionsUsed ?? []) {
      if (used !== this.#definitionOf(label)) return this.#redraw();
    }
  }

  dispose(): void {
    this.#drawing.dependents.delete(this);
    this.#forgetDefinitions();
  }

  #forgetDefinitions(): void {
    if (this.#definitionsUsed) this.#drawing.uses.count(this.#definitionsUsed.keys(), -1);
    this.#definitionsUsed = undefined;
  }

  #definitionOf(label: string): string {
    const { definitions, streaming } = this.#drawing;
    return JSON.stringify(definitions.links[label] ?? streaming);
  }

  #redraw(): void {
    const drawing = this.#drawing;
    const parent = this.#parent;
    const skip = this.#skip;
    this.#forgetDefinitions();
    const nodes = parseInline(this.#source, {
      live: this.#live,
      streaming: drawing.streaming,
      links: drawing.definitions.links,
      onLabel: (label) => {
        if (!this.#definitionsUsed?.has(label)) drawing.uses.count([label], 1);
        (this.#definitionsUsed ??= new Map()).set(label, this.#definitionOf(label));
        drawing.dependents.add(this);
      },
    });
    drawing.beforeRedraw?.(parent);
    const first = skip ? (parent.childNodes[skip] ?? null) : parent.firstChild;
    this.#patch(parent, first, this.#nodes, nodes);
    this.#nodes = nodes;
  }

  /** Each of `before` is one DOM node, from `first` on. */
  #patch(
    parent: Node,
    first: ChildNode | null,
    before: readonly Inline[],
    after: readonly Inline[],
  ): void {
    let node = first;
    for (let index = 0; index < Math.max(before.length, after.length); index++) {
      const was = before[index];
      const now = after[index];
      if (!node || !was) {
        if (now) parent.insertBefore(this.#create(now), node);
        continue;
      }
      const next: ChildNode | null = node.nextSibling;
      if (!now) node.remove();
      else if (!this.#update(node, was, now)) node.replaceWith(this.#create(now));
      node = next;
    }
  }

  /** Returns whether the node could be kept. */
  #update(node: ChildNode, was: Inline, now: Inline): boolean {
    if (typeof was === 'string' || typeof now === 'string') {
      if (typeof was !== 'string' || typeof now !== 'string') return false;
      updateText(node as Text, was, now);
      return true;
    }
    if (was.type !== now.type) return false;
    if ('children' in was && 'children' in now) {
      if (now.type === 'link') updateLink(node as Element, now);
      this.#patch(node, node.firstChild, was.children, now.children);
      return true;
    }
    if (JSON.stringify(was) === JSON.stringify(now)) return true;
    if (now.type === 'formula') drawFormula(node as HTMLElement, now, this.#drawing);
    return now.type === 'formula';
  }

  #create(inline: Inline): Node {
    if (typeof inline === 'string') return document.createTextNode(inline);
    switch (inline.type) {
      case 'image':
        return this.#createImage(inline);
      case 'note':
        return createFootnoteMark(inline.label, this.#drawing);
      case 'formula':
        return drawFormula(createElement('span'), inline, this.#drawing);
      case 'link':
        return this.#fill(updateLink(createElement('a', linkAttributes), inline), inline.children);
      case 'code':
        // With a direction of its own, code has no say in the direction of its block.
        return this.#fill(
          createElement('code', { dir: 'ltr', part: 'inline-code' }),
          inline.children,
        );
      default:
        return this.#fill(createElement(inline.type), inline.children);
    }
  }

  /** Until its module has loaded, an empty text keeps the image's place. */
  #createImage(picture: Picture): Node {
    const place = document.createTextNode('');
    let image: Node | undefined;
    withImages(this.#drawing, ({ createImage }) =>
      place.replaceWith((image = createImage(picture, this.#drawing))),
    );
    return image ?? place;
  }

  #fill(element: Element, children: readonly Inline[]): Element {
    this.#patch(element, null, [], children);
    return element;
  }
}

function updateLink(anchor: Element, { href, title }: Link): Element {
  setAttribute(anchor, 'href', href);
  setAttribute(anchor, 'title', title);
  return anchor;
}
