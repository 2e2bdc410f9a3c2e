import type { Formula } from '../../../markdown/src/index.js';
import type { Drawing } from './drawing.js';

type Typesetter = typeof import('./typeset.js');

let typesetter: Typesetter | undefined;
/** The latest formula of each element that waits for the typesetter. */
const waiting = new WeakMap<Element, Formula>();

/** Typesets a formula into an element. Until the library has loaded, its source stands in. */
export function drawFormula(element: HTMLElement, formula: Formula, drawing: Drawing): HTMLElement {
  element.className = formula.display ? 'formula display' : 'formula';
  element.dir = 'ltr';
  if (typesetter) {
    waiting.delete(element);
    typesetter.typeset(element, formula, drawing.host.shadowRoot);
    return element;
  }
  element.textContent = formula.tex;
  if (!waiting.has(element)) {
    drawing.waitFor(
      import('./typeset.js').then((loaded) => {
        typesetter = loaded;
        const latest = waiting.get(element);
        if (latest) drawFormula(element, latest, drawing);
      }),
    );
  }
  waiting.set(element, formula);
  return element;
}
