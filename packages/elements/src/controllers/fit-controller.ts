// CSS cannot pass a parent's `max-height` down to a child, as it does a `height`. So an element
// that scrolls by itself has to measure such a parent, or its end would be cut off.
import { css, type ReactiveController, type ReactiveElement } from 'lit';

/** In a dialog that takes its height from its content, Safari makes any percentage of it zero. */
export const fitStyles = css`
  :host([data-own-height]) {
    block-size: auto;
  }

  :host([data-own-height]),
  :host([data-own-height]) > * {
    max-block-size: none;
  }

  /* Paper does not scroll, so the content sets the height, whatever the page has given it. */
  @media print {
    :host,
    :is(.frame, .scroller) {
      block-size: auto !important;
      min-block-size: 0 !important;
      max-block-size: none !important;
      overflow: visible !important;
      contain: none !important;
      color-scheme: light;
    }

    :host(:not([hidden])),
    :is(.frame, .scroller) {
      display: block !important;
    }
  }
`;

/** With less room left than this, the parent is a page of its own that is meant to scroll. */
const leastRoom = 160;

/** The nearest box that is too short for its content: the host, its parent, or one with a limit. */
function overflowingAround(host: HTMLElement): HTMLElement | undefined {
  for (let box: HTMLElement | null = host; box; box = box.parentElement) {
    const isLimit = box === host.parentElement || getComputedStyle(box).maxHeight !== 'none';
    if (isLimit && box.scrollHeight > box.clientHeight + 1) return box;
  }
  return undefined;
}

/** The height that `box` can have without making `parent` overflow. */
function roomIn(parent: HTMLElement, box: HTMLElement): number {
  const { paddingTop, paddingBottom, overflowY } = getComputedStyle(parent);
  const padding = parseFloat(paddingTop) + parseFloat(paddingBottom);
  // Only a box that scrolls counts its bottom padding as part of what overflows.
  const uncounted = /visible|clip/.test(overflowY) ? parseFloat(paddingBottom) : 0;
  const room = box.offsetHeight - (parent.scrollHeight + uncounted - parent.clientHeight);
  return room >= leastRoom ? room : parent.clientHeight - padding;
}

/** Keeps the box that `selector` finds within the room that the page has for its host. */
export class FitController implements ReactiveController {
  readonly #host: ReactiveElement;
  readonly #selector: string;
  #observer: ResizeObserver | undefined;
  #frame = 0;

  constructor(host: ReactiveElement, selector: string) {
    this.#host = host;
    this.#selector = selector;
    host.addController(this);
  }

  hostConnected(): void {
    this.#observer ??= new ResizeObserver(this.#fitSoon);
    this.#observer.observe(this.#host);
    window.addEventListener('resize', this.#fitSoon);
  }

  hostDisconnected(): void {
    this.#observer?.disconnect();
    window.removeEventListener('resize', this.#fitSoon);
    cancelAnimationFrame(this.#frame);
  }

  /** In the next frame, since resizing what is being observed raises an error in the page. */
  readonly #fitSoon = (): void => {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.#fit());
  };

  #fit(): void {
    const box = this.#host.renderRoot.querySelector<HTMLElement>(this.#selector);
    if (!box) return;
    const { scrollTop, scrollHeight } = box;
    const isCollapsed = this.#host.offsetHeight === 0 && scrollHeight > 0;
    if (isCollapsed && this.#host.closest('dialog, [popover]')) {
      this.#host.toggleAttribute('data-own-height', true);
    }
    box.style.maxHeight = '';
    const parent = overflowingAround(this.#host);
    if (parent) box.style.maxHeight = `${roomIn(parent, box)}px`;
    if (box.scrollTop !== scrollTop) box.scrollTop = scrollTop;
  }
}
