// Puts numbered marks into text that is drawn already. A source is often named long after its claim,
// so the marks are laid over the markdown views' nodes, and taken off just before a view redraws.
import type { Source } from '#core';
import type { StringsController } from '../../i18n/strings-controller.js';
import { citationStyles, createMark } from './citation-mark.js';
import { DrawnText, positionOf, textNodesIn, type Place } from './find-claims.js';

/** A source as one text cites it. */
export interface Citation extends Source {
  /** What its mark shows. By default, its place in the list, from 1. */
  readonly number?: number;
  /** Where in the markdown the claim ends. If no citation has one, `[1]` in the text means the first. */
  readonly offset?: number;
}

const inlineTags = 'a, em, strong, del, code, kbd, sub, sup';
const written = /\[(\d{1,3}(?:, ?\d{1,3})*)\](?!\()|【(\d{1,3})】/g;

/** The element into which a view has drawn this node. */
function parentOf(node: Node): Element {
  let parent = node.parentElement as Element;
  while (parent.matches(inlineTags)) parent = parent.parentElement as Element;
  return parent;
}

export class CitationMarks {
  readonly #body: Element;
  readonly #strings: StringsController;
  #citations: readonly Citation[] = [];
  /** By `keyOf`. Null for a claim that was looked for and not found. */
  readonly #places = new Map<string, Place | null>();
  readonly #marks = new Map<string, HTMLElement>();
  /** For each element that holds marks, the steps that take them out again, last first. */
  readonly #undo = new Map<Element, (() => void)[]>();
  readonly #redrawn = new Set<Element>();
  #wasWhole = false;

  constructor(body: Element, strings: StringsController) {
    this.#body = body;
    this.#strings = strings;
    const root = body.getRootNode() as ShadowRoot;
    root.adoptedStyleSheets = [
      ...root.adoptedStyleSheets,
      citationStyles.styleSheet as CSSStyleSheet,
    ];
  }

  /** Gives an element back as its view left it. */
  readonly clear = (parent: Element): void => {
    for (const step of this.#undo.get(parent) ?? []) step();
    this.#undo.delete(parent);
    this.#redrawn.add(parent);
  };

  /**
   * Draws what is new. `undrawn` counts the characters at the end of `text` that do not show yet,
   * and `isWhole` says that all of it is drawn, and no more will come.
   */
  draw(
    given: readonly Citation[],
    text: () => string,
    undrawn: number,
    isWhole: boolean,
    isReplaced: boolean,
  ): void {
    const citations = given.map((citation, index) => ({ number: index + 1, ...citation }));
    const keys = new Set(citations.map(keyOf));
    const hasGrown = citations.length > this.#citations.length;
    const byOffset = citations.filter(({ offset }) => offset !== undefined);
    const wasByNumber = this.#citations.length > 0 && this.#places.size === 0;
    if (
      isReplaced ||
      this.#citations.some((old) => !keys.has(keyOf(old))) ||
      (wasByNumber && (hasGrown || byOffset.length > 0))
    ) {
      [...this.#undo.keys()].forEach(this.clear);
      this.#places.clear();
      this.#marks.clear();
      this.#redrawn.add(this.#body);
    } else if (hasGrown && byOffset.length === 0) {
      this.#redrawn.add(this.#body);
    }
    this.#citations = citations;
    const drawnLength = undrawn > 0 ? text().length - undrawn : Infinity;
    const due = byOffset.filter(({ offset = 0 }) => offset <= drawnLength);
    if (byOffset.length > 0) this.#drawAtOffsets(due, text, isWhole && !this.#wasWhole);
    else if (citations.length > 0) this.#redrawn.forEach((parent) => this.#drawWritten(parent));
    this.#redrawn.clear();
    this.#wasWhole = isWhole;
  }

  #drawAtOffsets(citations: readonly Citation[], text: () => string, hasJustEnded: boolean): void {
    let drawn: DrawnText | undefined;
    for (const citation of citations) {
      const key = keyOf(citation);
      let place = this.#places.get(key);
      const isLost = place && !this.#body.contains(place.parent);
      if (place === undefined || isLost || (place === null && hasJustEnded)) {
        drawn ??= new DrawnText(this.#body);
        place = drawn.find(text().slice(0, citation.offset), parentOf) ?? null;
        this.#places.set(key, place);
      }
      const mark = this.#marks.get(key) ?? createMark(citation, this.#strings);
      this.#marks.set(key, mark);
      if (place && !place.parent.contains(mark)) this.#insert(mark, place);
    }
  }

  #insert(mark: HTMLElement, place: Place): void {
    const [node, offset] = positionOf(place) ?? [];
    if (!node || offset === undefined) return;
    // A mark is a link itself, and is no part of any code.
    const whole = node.parentElement?.closest('a') ?? node.parentElement?.closest('code');
    if (!whole && offset < node.length) this.#split(node, offset, place.parent);
    let last: ChildNode = whole ?? node;
    while (last.nextSibling instanceof Element && last.nextSibling.matches('.citation'))
      last = last.nextSibling;
    last.after(mark);
    this.#onClear(place.parent, () => mark.remove());
  }

  /** Turns each `[1]` or `[1, 2]` that names a source into marks. */
  #drawWritten(within: Element): void {
    for (const node of textNodesIn(
      within,
      'a, code, .citation, .formula, code-block, diff-panel, slot',
    )) {
      for (const match of [...node.data.matchAll(written)].reverse()) {
        const cited = (match[1] ?? match[2] ?? '')
          .split(',')
          .map((number) => this.#citations[Number(number) - 1]);
        if (!cited.every((citation) => citation !== undefined)) continue;
        const parent = parentOf(node);
        this.#split(node, match.index + match[0].length, parent);
        const words = this.#split(node, match.index, parent);
        const marks = cited.map((citation) => createMark(citation, this.#strings));
        words.replaceWith(...marks);
        this.#onClear(parent, () => {
          marks[0]?.before(words);
          for (const mark of marks) mark.remove();
        });
      }
    }
  }

  #split(node: Text, offset: number, parent: Element): Text {
    const rest = node.splitText(offset);
    this.#onClear(parent, () => {
      node.appendData(rest.data);
      rest.remove();
    });
    return rest;
  }

  #onClear(parent: Element, step: () => void): void {
    this.#undo.set(parent, [step, ...(this.#undo.get(parent) ?? [])]);
  }
}

const keyOf = ({ number, offset, url }: Citation): string => `${number} ${offset} ${url}`;
