import { createElement, type Span } from '#markdown';
import type { PatchLine } from '#patch';
import { fillLine, GroupedList } from './line-element.js';
import { wordChanges } from './word-changes.js';

/** Up to this many lines a side, the two sides share rows. Longer ones each run on their own. */
const alignedLines = 16;
/** How many removed lines an added one is compared with, to find its earlier version. */
const lookAhead = 3;

export interface DrawnLine {
  readonly line: PatchLine;
  readonly element: HTMLElement;
  readonly spans: readonly Span[];
}

/** Some removed lines and the added ones that follow them. */
export class ChangeBlock {
  readonly element = createElement('div', { class: 'change' });
  readonly removed = new GroupedList('side');
  readonly added = new GroupedList('side');
  readonly #candidates: DrawnLine[] = [];
  #nextCandidate = 0;

  constructor() {
    this.element.append(this.removed.element, this.added.element);
  }

  /** Fills in a line that has been put on one of the sides. */
  settle(drawn: DrawnLine): void {
    if (Math.max(this.removed.length, this.added.length) >= alignedLines) {
      this.element.className = 'change long';
    }
    if (drawn.line.kind === 'removed') this.#candidates.push(drawn);
    else if (this.#markAgainstRemoved(drawn)) return;
    fillLine(drawn.element, drawn.spans);
  }

  #markAgainstRemoved(added: DrawnLine): boolean {
    // Unmatched lines must not hold the search back for good, so it keeps pace with the rows.
    const first = Math.max(this.#nextCandidate, this.added.length - lookAhead);
    for (const [offset, removed] of this.#candidates.slice(first, first + lookAhead).entries()) {
      const changes = wordChanges(removed.line.text, added.line.text);
      if (!changes) continue;
      this.#nextCandidate = first + offset + 1;
      fillLine(removed.element, removed.spans, changes[0]);
      fillLine(added.element, added.spans, changes[1]);
      for (const [one, other] of [
        [removed, added],
        [added, removed],
      ] as const) {
        const differs = one.line.ending === '\r\n' && other.line.ending === '\n';
        if (differs) one.element.dataset.note = 'CRLF';
      }
      return true;
    }
    return false;
  }
}
