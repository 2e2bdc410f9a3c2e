/** A line that has the shape of a link definition shows as text, unless a link uses it. */
import type { DefinitionLine } from '../blocks/block.js';
import type { Drawing } from './drawing.js';
import { InlineView } from './inline-view.js';
import { createElement } from './nodes.js';
import type { View } from './view.js';

export class DefinitionView implements View<DefinitionLine> {
  readonly element = createElement('div', { class: 'definition' });
  #block?: DefinitionLine;
  #text?: InlineView;
  #unwatch?: () => void;
  readonly #drawing: Drawing;

  constructor(drawing: Drawing) {
    this.#drawing = drawing;
  }

  draw(block: DefinitionLine): void {
    this.#block = block;
    this.#unwatch?.();
    this.#unwatch = this.#drawing.uses.watch(block.label, this.#refresh);
    this.#refresh();
  }

  dispose(): void {
    this.#unwatch?.();
  }

  readonly #refresh = (): void => {
    const { label, definition, source } = this.#block as DefinitionLine;
    const { uses, definitions } = this.#drawing;
    if (uses.has(label) && definitions.links[label] === definition) {
      this.#text = undefined;
      this.element.replaceChildren();
      return;
    }
    this.#text ??= new InlineView(
      this.element.appendChild(createElement('p', { dir: 'auto' })),
      this.#drawing,
    );
    // As an entity, its own bracket does not count as a use.
    this.#text.draw(source.replaceAll('[', '&#91;'), false);
  };
}
