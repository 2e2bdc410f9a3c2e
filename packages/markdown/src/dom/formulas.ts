import type { Formula } from '../inline/inline.js';
import type { Drawing } from './drawing.js';
import { Lazy } from './lazy.js';

const typesetter = new Lazy(() => import('./typeset.js'));

/** Typesets a formula into an element. Until the library has loaded, its source stands in. */
export function drawFormula(element: HTMLElement, formula: Formula, drawing: Drawing): HTMLElement {
  element.className = formula.display ? 'formula display' : 'formula';
  element.dir = 'ltr';
  if (!typesetter.loaded) element.textContent = formula.tex;
  typesetter.use(drawing, ({ typeset }) => typeset(element, formula, drawing.host.shadowRoot));
  return element;
}
