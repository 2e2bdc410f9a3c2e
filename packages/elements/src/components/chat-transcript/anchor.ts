interface Mark {
  readonly element: Element;
  /** Its distance from the top of the content, which scrolling does not change. */
  readonly offset: number;
}

/** The first child that reaches below a line, looking into shadow roots. */
function firstChildBelow(parent: Element, line: number): Element | undefined {
  for (const child of (parent.shadowRoot ?? parent).children) {
    const { bottom, height } = child.getBoundingClientRect();
    if (height > 1 && bottom > line) return child;
  }
  return undefined;
}

/** A message that is still asleep is about to change its height, so it makes a poor anchor. */
function topOfFirstAwake(content: Element, view: DOMRect): number | undefined {
  const isInView = (element: Element): boolean => {
    const { top, bottom } = element.getBoundingClientRect();
    return bottom > view.top && top < view.bottom;
  };
  const awake = [...content.children]
    .filter(isInView)
    .flatMap((page) => [...page.querySelectorAll('chat-message')]);
  return awake.find(isInView)?.getBoundingClientRect().top;
}

/** The content of a box that scrolls by itself moves for reasons of its own. */
export const scrollsItself = (element: Element): boolean =>
  element.scrollHeight > element.clientHeight + 1 &&
  getComputedStyle(element).overflowY !== 'visible';

/**
 * What the reader is looking at. The browser's own scroll anchoring is missing from Safari, and
 * gives up when its node is replaced. This falls back on the nearest ancestor that remains.
 */
export class Anchor {
  readonly #floor: Element;
  readonly #marks: Mark[] = [];

  constructor(floor: Element, content: Element, view: DOMRect) {
    this.#floor = floor;
    const origin = floor.getBoundingClientRect().top;
    const line = Math.max(view.top, topOfFirstAwake(content, view) ?? view.top);
    let element = firstChildBelow(content, line);
    while (element) {
      this.#marks.unshift({ element, offset: element.getBoundingClientRect().top - origin });
      element = scrollsItself(element) ? undefined : firstChildBelow(element, line);
    }
  }

  /** How far it has moved down the content since it was taken. */
  get drift(): number {
    const origin = this.#floor.getBoundingClientRect().top;
    for (const { element, offset } of this.#marks) {
      const { top, height } = element.getBoundingClientRect();
      if (height > 0) return top - origin - offset;
    }
    return 0;
  }
}
