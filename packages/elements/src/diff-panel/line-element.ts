import { createElement, type Span } from '../../../markdown/src/index.js';
import type { PatchLine } from '../../../patch/src/index.js';
import type { Range } from './word-changes.js';

const looks = {
  added: { tag: 'ins', sign: '+' },
  removed: { tag: 'del', sign: '-' },
  context: { tag: 'div', sign: ' ' },
  unmarked: { tag: 'div', sign: ' ' },
} as const;

/** Characters that hide or reorder code. A reviewer has to see them. */
const unseen = /([\u200B\u202A-\u202E\u2066-\u2069]|[^\P{Cc}\t])/u;

/** An empty line with its sign. Styles draw the numbers, which keeps them out of copy and search. */
export function createLine(
  kind: PatchLine['kind'],
  oldNumber: string,
  newNumber: string,
): HTMLElement {
  const { tag, sign } = looks[kind];
  const numbers = { 'data-old': oldNumber, 'data-new': newNumber };
  const line = createElement(tag, { class: `line ${kind}` });
  const gutter = createElement('span', { class: 'gutter', ...numbers });
  gutter.textContent = sign;
  line.append(gutter);
  return line;
}

/** Sets the code of a line, coloured by its spans and with the changed ranges marked. */
export function fillLine(
  line: HTMLElement,
  spans: readonly Span[],
  changed: readonly Range[] = [],
): void {
  while (line.firstChild?.nextSibling) line.lastChild?.remove();
  const edges = changed.flat();
  let [position, edge] = [0, 0];
  let parent = line;
  for (const { text, kind } of spans) {
    for (let rest = text; rest;) {
      if (edges[edge] === position) {
        parent = edge++ % 2 ? line : line.appendChild(createElement('span', { class: 'word' }));
      }
      const piece = rest.slice(0, (edges[edge] ?? Infinity) - position);
      appendCode(kind ? parent.appendChild(createElement('span', { class: kind })) : parent, piece);
      position += piece.length;
      rest = rest.slice(piece.length);
    }
  }
  // Without it, an empty line would be missing from copied text.
  if (position === 0) line.append(createElement('br'));
}

function appendCode(parent: HTMLElement, text: string): void {
  text.split(unseen).forEach((piece, index) => {
    if (piece) parent.append(index % 2 ? revealed(piece) : piece);
  });
}

function revealed(character: string): HTMLElement {
  const code = character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
  const element = createElement('span', { class: 'unseen', 'data-code': code });
  element.append(character);
  return element;
}
