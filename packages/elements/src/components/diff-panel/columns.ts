// A diff is in two columns only where neither would wrap. This measures both sides of that question.
import type { ReactiveController, ReactiveElement } from 'lit';
import { createElement } from '#markdown';
import type { PatchLine } from '#patch';

/** How many characters of code a line is wide, at most. */
export function widthOf({ text, ending }: PatchLine): number {
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  // A tab is up to four wide, a letter from another font up to two, and a note may follow the line.
  const note = { '\n': 0, '\r\n': 5, '': 26 }[ending];
  return text.length + 3 * count(/\t/g) + count(/[^\t -\u024f]/g) + note;
}

/** Measures how many characters fit in one of two columns. The host draws `element` in its diff. */
export class Ruler implements ReactiveController {
  /** Styles make it as wide as a column, and ten characters tall. */
  readonly element = createElement('div', { class: 'ruler' });
  characters = 0;
  readonly #host: ReactiveElement;
  #observer: ResizeObserver | undefined;

  constructor(host: ReactiveElement) {
    this.#host = host;
    host.addController(this);
  }

  hostConnected(): void {
    this.#host.requestUpdate();
  }

  hostUpdated(): void {
    if (this.#observer || !this.element.isConnected) return;
    // In the next frame, since a change of height inside an observer raises an error in the page.
    this.#observer = new ResizeObserver(() => requestAnimationFrame(() => this.#measure()));
    this.#observer.observe(this.element);
    this.#measure();
  }

  hostDisconnected(): void {
    this.#observer?.disconnect();
    this.#observer = undefined;
  }

  #measure(): void {
    const { width, height } = this.element.getBoundingClientRect();
    const characters = height > 0 ? Math.floor((10 * width) / height) : this.characters;
    if (characters === this.characters) return;
    this.characters = characters;
    this.#host.requestUpdate();
  }
}
