import {
  appendGrouped,
  CodeStream,
  createElement,
  removeGrouped,
  updateText,
  type Grammar,
  type Span,
} from '#markdown';

/** The last group is painted for each delta, and every group is a layer that each frame visits. */
const CHUNKS_PER_GROUP = 4;

/** The inside of a `<code>` element. Appending touches only its last few lines. */
export class CodeLines {
  readonly element = createElement('code');
  #stream = new CodeStream();
  readonly #chunks: HTMLElement[] = [];
  /** The chunk that the next write starts in. */
  #current = 0;

  get count(): number {
    return this.#stream.lineCount;
  }

  /** Starts over, and keeps the nodes that still fit. */
  replace(code: string, grammar: Grammar | undefined): void {
    this.#stream = new CodeStream(grammar);
    this.#current = 0;
    this.append(code);
    for (const chunk of this.#chunks.splice(code ? this.#current + 1 : 0).reverse()) {
      removeGrouped(this.element, chunk);
    }
  }

  append(delta: string): void {
    const first = this.#current;
    this.#stream.write(delta).forEach((spans, offset) => {
      this.#current = first + offset;
      const existing = this.#chunks[this.#current];
      const chunk = existing ?? createElement('span', { class: 'lines' });
      drawSpans(chunk, spans);
      if (existing) return;
      appendGrouped(this.element, chunk, this.#current, 'span', { size: CHUNKS_PER_GROUP });
      this.#chunks.push(chunk);
    });
  }
}

function drawSpans(chunk: HTMLElement, spans: readonly Span[]): void {
  let node = chunk.firstChild;
  for (const span of spans) {
    if (node && (node as Partial<Element>).className === span.kind) {
      const text = (node.firstChild ?? node) as Text;
      updateText(text, text.data, span.text);
      node = node.nextSibling;
    } else {
      chunk.insertBefore(createSpan(span), node);
    }
  }
  while (node) {
    const next: ChildNode | null = node.nextSibling;
    node.remove();
    node = next;
  }
}

function createSpan({ text, kind }: Span): Node {
  if (!kind) return document.createTextNode(text);
  const element = document.createElement('span');
  element.className = kind;
  element.textContent = text;
  return element;
}
