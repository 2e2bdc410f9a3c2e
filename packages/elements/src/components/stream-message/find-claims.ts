// Finds, in what is drawn, the place of an offset into the markdown. Markup, addresses and spacing
// differ between the two, so both are compared by their letters and digits alone.

const wordCharacter = /[\p{L}\p{N}]/u;
const lettersOf = (text: string): string => text.replace(/[^\p{L}\p{N}]+/gu, '');

/** Written, but not drawn as text: an image, a link's address, a tag, an entity, a list's number or box. */
const notDrawn =
  /!\[[^\]\n]*\]\([^)\n]*\)|\]\((?:[^()\n]|\([^()\n]*\))*\)|<\/?\w+>|&#?\w+;|^[ >]*(\d+[.)]|[-*+] \[x\]) /gm;

/** Drawn, but not as it was written. */
const notWritten = '.citation, .formula, [data-chrome], code-block, diff-panel, slot';

export function textNodesIn(parent: Element, skipped = notWritten): Text[] {
  const walker = document.createTreeWalker(
    parent,
    NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT,
    (node) => {
      if (node instanceof Text) return NodeFilter.FILTER_ACCEPT;
      return (node as Element).matches(skipped) ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_SKIP;
    },
  );
  const nodes: Text[] = [];
  while (walker.nextNode()) nodes.push(walker.currentNode as Text);
  return nodes;
}

/** The end of a claim: after so many letters of an element, and then after its closing punctuation. */
export interface Place {
  readonly parent: Element;
  readonly letters: number;
  readonly punctuation: string;
}

function endsOf(text: string, wanted: string): number[] {
  const ends: number[] = [];
  for (let at = text.indexOf(wanted); at >= 0; at = text.indexOf(wanted, at + 1))
    ends.push(at + wanted.length);
  return ends;
}

/** What a message shows, read once for all the claims that are to be found in it. */
export class DrawnText {
  readonly #nodes: Text[];
  readonly #pieces: string[];
  readonly #letters: string;

  constructor(body: Element) {
    this.#nodes = textNodesIn(body);
    this.#pieces = this.#nodes.map(({ data }) => lettersOf(data));
    this.#letters = this.#pieces.join('');
  }

  /** `written` is the markdown up to the end of the claim. */
  find(written: string, parentOf: (node: Node) => Element): Place | undefined {
    const plain = written.replace(notDrawn, '').trimEnd();
    const before = lettersOf(plain);
    // A shorter ending gets past a formula or a fence just before it.
    for (const length of [40, 16, 6]) {
      const ending = before.slice(-length);
      const drawn = ending
        ? endsOf(this.#letters, ending).filter((end) => length > 6 || end <= before.length)
        : [];
      // The same words may come more than once, and some of the earlier ones may be in a fence.
      const end = drawn[Math.min(endsOf(before, ending).length, drawn.length) - 1];
      if (end === undefined) continue;
      const punctuation = /[^\p{L}\p{N}]*$/u.exec(plain.slice(-40))?.[0] ?? '';
      return { ...this.#within(end, parentOf), punctuation };
    }
    return undefined;
  }

  #within(end: number, parentOf: (node: Node) => Element): Omit<Place, 'punctuation'> {
    let index = 0;
    let letters = end;
    for (; letters > (this.#pieces[index]?.length ?? Infinity); index++)
      letters -= this.#pieces[index]?.length ?? 0;
    const parent = parentOf(this.#nodes[index] as Text);
    while (index > 0 && parent.contains(this.#nodes[--index] as Text))
      letters += this.#pieces[index]?.length ?? 0;
    return { parent, letters };
  }
}

/** The text node and the offset in it that a place means, if its element still has that much text. */
export function positionOf({ parent, letters, punctuation }: Place): [Text, number] | undefined {
  let left = letters;
  let closing = punctuation;
  let position: [Text, number] | undefined;
  for (const node of textNodesIn(parent)) {
    let offset = 0;
    for (const character of node.data) {
      offset += character.length;
      if (left > 0) {
        if (wordCharacter.test(character)) left -= character.length;
      } else if (closing.includes(character)) {
        closing = closing.slice(closing.indexOf(character) + character.length);
      } else {
        return position;
      }
      if (left <= 0) position = [node, offset];
    }
  }
  return position;
}
