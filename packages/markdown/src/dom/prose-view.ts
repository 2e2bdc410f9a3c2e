import type { Prose } from '../blocks/block.js';
import { directionOf } from '../leniencies/spans.js';
import { createElement, setAttribute } from './nodes.js';
import { withoutDefinitions } from '../inline/repair.js';
import type { Drawing } from './drawing.js';
import { InlineView } from './inline-view.js';
import { Progress, type View } from './view.js';

/** Only spaces, tabs and line feeds: a no-break or ideographic space is the writer's own. */
function trim(source: string): string {
  let end = source.length;
  while (end > 0 && ' \t\n'.includes(source.charAt(end - 1))) end--;
  return source.slice(0, end).replace(/^[ \t\n]+/, '');
}

/**
 * A paragraph, heading or summary. A browser lays out all of a paragraph's text when any of it
 * changes, so each run after the first gets a box of its own.
 */
export class ProseView implements View<Prose> {
  readonly element?: HTMLElement;
  readonly #progress = new Progress();
  readonly #first: InlineView;
  readonly #later: { wrapper: HTMLElement; space: Text; text: InlineView }[] = [];
  readonly #host: HTMLElement;
  readonly #drawing: Drawing;
  readonly #directed: HTMLElement;
  #direction: string | undefined;

  /**
   * If it `isLead`, the host is a list item or footnote, in which the text comes first. `directed`
   * is the element that takes its direction from the text.
   */
  constructor(
    host: HTMLElement,
    drawing: Drawing,
    { isLead = false, directed = host }: { isLead?: boolean; directed?: HTMLElement } = {},
  ) {
    this.#directed = directed;
    this.#host = host;
    this.#drawing = drawing;
    if (!isLead) this.element = host;
    this.#first = new InlineView(host, drawing, host.childElementCount);
  }

  draw(block: Prose): void {
    const { items, closed, type } = block;
    for (let index = this.#progress.advance(block); index < Math.max(1, items.length); index++) {
      const run = items[index] ?? '';
      const live = !closed && index === items.length - 1;
      if (index > 0) this.#drawLater(index - 1, run, live);
      else
        this.#drawFirst(trim(live && type === 'paragraph' ? withoutDefinitions(run) : run), live);
    }
    this.#removeLater(Math.max(0, items.length - 1));
  }

  dispose(): void {
    this.#removeLater(0);
    if (!this.element) this.#first.draw('', false);
    this.#first.dispose();
    this.#direct(undefined);
  }

  #drawFirst(run: string, live: boolean): void {
    this.#first.draw(run, live);
    this.#direct(directionOf(run));
  }

  #direct(direction: string | undefined): void {
    if (direction !== this.#direction) setAttribute(this.#directed, 'dir', direction ?? 'auto');
    this.#direction = direction;
  }

  #drawLater(index: number, run: string, live: boolean): void {
    let later = this.#later[index];
    if (!later) {
      const wrapper = createElement('span');
      const space = document.createTextNode('');
      const box = createElement('span', { class: 'run' });
      wrapper.append(space, box);
      const previous = this.#later.at(-1)?.wrapper;
      this.#host.insertBefore(wrapper, previous ? previous.nextSibling : this.#first.nodeAfter);
      this.#later.push((later = { wrapper, space, text: new InlineView(box, this.#drawing) }));
    }
    const space = /^[ \n]?/.exec(run)?.[0] ?? '';
    if (later.space.data !== space) later.space.data = space;
    later.text.draw(trim(run), live);
  }

  #removeLater(from: number): void {
    if (from >= this.#later.length) return;
    for (const { wrapper, text } of this.#later.splice(from)) {
      wrapper.remove();
      text.dispose();
    }
  }
}
