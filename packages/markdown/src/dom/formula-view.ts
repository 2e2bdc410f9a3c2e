/** Draws formulas, in prose and as `math` fences. The typesetter loads with the first. */
import type { Formula } from '../inline/inline.js';
import { withoutDelimiters } from '../leniencies/formulas.js';
import { limits } from '../limits.js';
import { onDemand, type Drawing } from './drawing.js';
import type { FenceTarget } from './fence-view.js';
import { createElement } from './nodes.js';

const withTypesetter = onDemand(() => import('./typeset.js'));

/** Typesets a formula into an element. Until the library has loaded, its source stands in. */
export function drawFormula(element: HTMLElement, formula: Formula, drawing: Drawing): HTMLElement {
  element.className = formula.display ? 'formula display' : 'formula';
  element.dir = 'ltr';
  let isTypeset = false;
  withTypesetter(drawing, ({ typeset }) => {
    typeset(element, formula, drawing.host.shadowRoot);
    isTypeset = true;
  });
  if (!isTypeset) element.textContent = formula.tex;
  return element;
}

/** Shows a fence as a display formula. `onTooLong` is called once it outgrows what is typeset. */
export function formulaTarget(drawing: Drawing, onTooLong: () => void): FenceTarget {
  const element = createElement('span');
  let code = '';
  let wasClosed: boolean | undefined;
  return {
    element,
    write({ text, replaces }, { closed }) {
      if ((replaces ? text === code : !text) && wasClosed === closed) return;
      code = replaces ? text : code + text;
      wasClosed = closed;
      if (code.length > limits.run) return onTooLong();
      const tex = withoutDelimiters(code);
      drawFormula(
        element,
        { type: 'formula', tex, written: `$$${tex}$$`, display: true, open: !closed },
        drawing,
      );
    },
  };
}
