import temml from 'temml';
import type { Formula } from '../inline/inline.js';
import { texAsMeant } from '../leniencies/tex.js';
import { copyAs } from './copy-formulas.js';
import { mathStyles } from './math.styles.js';

/** A formula may not draw a rule or a space over the rest of the page. In em, then in points. */
const MAX_SIZE: [number, number] = [20, 200];

/** Closes the groups and environments of a formula that is still being written. */
function completed(tex: string): string {
  const whole = tex.replace(/(?:\\(?:begin|end)\{[^}]*|\\[A-Za-z]*|[_^&])$/, '');
  const closers: string[] = [];
  const marks = /\\begin(\{[^}]*\})|\\end\{[^}]*\}|\\(?:left|right)(?![A-Za-z])|\\.|[{}]/g;
  for (const [mark, environment] of whole.matchAll(marks)) {
    if (environment) closers.unshift(`\\end${environment}`);
    else if (mark === '{') closers.unshift('}');
    else if (mark === '\\left') closers.unshift('\\right.');
    else if (/^(?:\}|\\end|\\right)/.test(mark)) closers.shift();
  }
  return `${whole} ${closers.join('')}`;
}

let sheet: CSSStyleSheet | undefined;

function adoptStyles(root: ShadowRoot): void {
  if (!sheet) (sheet = new CSSStyleSheet()).replaceSync(mathStyles);
  if (!root.adoptedStyleSheets.includes(sheet)) root.adoptedStyleSheets.push(sheet);
}

/** Draws a formula as MathML. A faulty one shows as its source, once it is complete. */
export function typeset(element: HTMLElement, formula: Formula, root: ShadowRoot | null): void {
  const { tex, written, display, open } = formula;
  if (root) {
    adoptStyles(root);
    copyAs(element, written, root);
  }
  const scratch = document.createElement('span');
  try {
    const options = { displayMode: display, throwOnError: true, maxSize: MAX_SIZE };
    temml.render(texAsMeant(open ? completed(tex) : tex), scratch, options);
    scratch.firstElementChild?.setAttribute('alttext', tex);
    element.replaceChildren(...scratch.childNodes);
  } catch {
    // Half a formula often fails to parse, and then its last good form stays.
    if (!open) element.textContent = tex;
  }
}
