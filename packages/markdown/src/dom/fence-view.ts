import { isDiff, type Code } from '../blocks/block.js';
import { isMathFence } from '../leniencies/formulas.js';
import { formulaTarget } from './formula-view.js';
import { createElement } from './nodes.js';
import type { Drawing } from './drawing.js';
import { customTargets } from './fence-renderers.js';
import { Progress, type View } from './view.js';

/** New code: to be added, or to take the place of all earlier code. */
export interface Change {
  text: string;
  replaces: boolean;
}

/** One way to show a fence. */
export interface FenceTarget {
  readonly element: HTMLElement & { updateComplete?: Promise<unknown> };
  write(change: Change, block: Code): void;
  dispose?(): void;
}

/** What a fence asks of whoever supplies its target. */
export interface FenceWanted {
  readonly isDiff: boolean;
  /** Has the fence ask for a target again, and draw all of its code there. */
  replace(): void;
}

/** A block of code, shown by the application's renderer or else by the target that it is given. */
export class FenceView implements View<Code> {
  readonly element = createElement('div', { class: 'fence', dir: 'ltr' });
  #progress = new Progress();
  #block?: Code;
  #target?: FenceTarget;
  /** The code that the target has been given but that is not final yet. */
  #unsettled = '';
  /** Set when the application's renderer has failed, or a formula is too long. */
  #showsAsCode = false;
  readonly #drawing: Drawing;

  constructor(drawing: Drawing) {
    this.#drawing = drawing;
    drawing.fences.add(this);
  }

  get updateComplete(): Promise<unknown> | undefined {
    return this.#target?.element.updateComplete;
  }

  draw(block: Code): void {
    this.#block = block;
    const target = (this.#target ??= this.#createTarget(block));
    if (!target) return;
    const { items, stable } = block;
    const from = this.#progress.advance(block);
    const recent = items.slice(from).join('');
    const replaces = from === 0 || !recent.startsWith(this.#unsettled);
    const text = replaces ? items.join('') : recent.slice(this.#unsettled.length);
    this.#unsettled = items.slice(stable).join('');
    target.write({ text, replaces }, block);
    this.#drawing.touched.add(this);
  }

  redraw(): void {
    if (this.#block) this.draw(this.#block);
  }

  /** Releases an application's renderer, until the next `redraw`. */
  suspend(): void {
    if (this.#target?.dispose) this.#removeTarget();
  }

  dispose(): void {
    this.#block = undefined;
    this.#removeTarget();
    this.#drawing.fences.delete(this);
    this.#drawing.touched.delete(this);
  }

  #removeTarget(): void {
    this.#target?.dispose?.();
    this.#target?.element.remove();
    this.#target = undefined;
    this.#progress = new Progress();
  }

  #createTarget(block: Code): FenceTarget | undefined {
    const createCustom = !this.#showsAsCode && customTargets.get(block.language.toLowerCase());
    let target: FenceTarget;
    if (createCustom) {
      if (!this.#drawing.host.isConnected) return undefined;
      target = createCustom(this.#drawing, (error) => {
        if (this.#target === target) this.#fallBack(error);
      });
    } else if (!this.#showsAsCode && isMathFence(block.language)) {
      target = formulaTarget(this.#drawing, () => this.#showAsCode());
    } else {
      const wanted = {
        isDiff: !this.#showsAsCode && isDiff(block),
        replace: () => this.#target === target && this.#replaceTarget(),
      };
      target = this.#drawing.fenceTarget(wanted, this.#drawing);
    }
    this.element.append(target.element);
    return target;
  }

  #fallBack(error: unknown): void {
    console.error(`liveturn: a ${this.#block?.language} fence shows as code instead.`, error);
    this.#showAsCode();
  }

  #showAsCode(): void {
    this.#showsAsCode = true;
    this.#replaceTarget();
  }

  #replaceTarget(): void {
    this.#removeTarget();
    this.redraw();
  }
}
