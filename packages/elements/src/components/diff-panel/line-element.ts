// The DOM of a diff's lines, and the list that holds them.
import { appendGrouped, createElement, removeGrouped, type Span } from '#markdown';
import type { PatchLine } from '#patch';
import type { Range } from './word-changes.js';

/** An element that can take any number of children, while layout revisits only the last few. */
export class GroupedList {
  readonly element: HTMLElement;
  length = 0;

  constructor(className: string) {
    this.element = createElement('div', { class: className });
  }

  push(child: Element): void {
    appendGrouped(this.element, child, this.length++, 'div');
  }

  /** Removes the last child, which the caller still holds. */
  pop(child: Element): void {
    removeGrouped(this.element, child);
    this.length--;
  }
}

const looks = {
  added: { tag: 'ins', sign: '+', classes: 'line added' },
  removed: { tag: 'del', sign: '-', classes: 'line removed' },
  context: { tag: 'div', sign: ' ', classes: 'line context' },
  unmarked: { tag: 'div', sign: ' ', classes: 'line unmarked' },
} as const;

/** Characters that hide or reorder code. A reviewer has to see them. */
const unseen = /([\u200B\u202A-\u202E\u2066-\u2069]|[^\P{Cc}\t])/u;

/** An empty line with its sign. Styles draw the numbers, which keeps them out of copy and search. */
export function createLine(
  kind: PatchLine['kind'],
  oldNumber: string,
  newNumber: string,
): HTMLElement {
  const { tag, sign, classes } = looks[kind];
  const line = createElement(tag);
  line.className = classes;
  const gutter = appendSpan(line, 'gutter');
  gutter.setAttribute('data-old', oldNumber);
  gutter.setAttribute('data-new', newNumber);
  gutter.textContent = sign;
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
  let position = 0;
  let edge = 0;
  let parent = line;
  for (const { text, kind } of spans) {
    for (let rest = text; rest;) {
      if (edges[edge] === position) {
        parent = edge++ % 2 ? line : appendSpan(line, 'word');
      }
      const piece = rest.slice(0, (edges[edge] ?? Infinity) - position);
      appendCode(kind ? appendSpan(parent, kind) : parent, piece);
      position += piece.length;
      rest = rest.slice(piece.length);
    }
  }
  // Without it, an empty line would be missing from copied text.
  if (position === 0) line.append(createElement('br'));
}

function appendSpan(parent: HTMLElement, className: string): HTMLElement {
  const span = document.createElement('span');
  span.className = className;
  return parent.appendChild(span);
}

function appendCode(parent: HTMLElement, text: string): void {
  if (!unseen.test(text)) return parent.append(text);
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
