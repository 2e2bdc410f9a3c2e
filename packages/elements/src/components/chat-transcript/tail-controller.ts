import type { ReactiveController, ReactiveElement } from 'lit';
import { Anchor } from './anchor.js';

/** Zoom makes positions fractional, while heights are rounded. */
const slack = 1.5;

const bottomOf = (content: HTMLElement): number => content.offsetTop + content.offsetHeight;

/** A selection's ends are hidden in shadow roots. Without `getComposedRanges`, the focus tells where it is. */
function selectedIn(view: HTMLElement): string {
  const selection = getSelection();
  if (selection?.type !== 'Range') return '';
  const shadowRoots = [view.getRootNode() as ShadowRoot];
  const [range] = selection.getComposedRanges?.({ shadowRoots }) ?? [];
  const isInside = view.matches(':focus-within') || view.contains(range?.startContainer ?? null);
  return isInside ? String(selection) : '';
}

export interface TailParts {
  readonly scroller: HTMLElement;
  /** All that scrolls. It is kept from shrinking under the reader. */
  readonly floor: HTMLElement;
  /** The messages. */
  readonly content: HTMLElement;
}

/** Follows the end of a growing view until the reader scrolls up or selects text, and then holds their place. */
export class TailController implements ReactiveController {
  isFollowing = true;
  /** The distance from the tail, in line heights. */
  linesAbove = 0;

  readonly #host: ReactiveElement;
  readonly #find: () => TailParts;
  readonly #onMove: (parts: TailParts) => void;
  #parts: TailParts | undefined;
  #observer: ResizeObserver | undefined;
  #listening: AbortController | undefined;
  #anchor: Anchor | undefined;
  /** Where the view was last seen or put. Any other position is the reader's doing. */
  #top = 0;
  #height = 0;
  #touchY = 0;
  #scale: string | undefined;
  /** The text that the reader has selected in the view. */
  #selected = '';

  constructor(host: ReactiveElement, find: () => TailParts, onMove: (parts: TailParts) => void) {
    this.#host = host;
    this.#find = find;
    this.#onMove = onMove;
    host.addController(this);
  }

  hostConnected(): void {
    this.#host.requestUpdate();
  }

  hostUpdated(): void {
    if (this.#parts || !this.#host.isConnected) return;
    const { scroller, content } = (this.#parts = this.#find());
    // The browser forgets the position of an element that is moved.
    scroller.scrollTop = this.#top;
    this.#top = scroller.scrollTop;
    this.#observer = new ResizeObserver(() => this.#onResize());
    this.#observer.observe(scroller);
    this.#observer.observe(content);
    this.#listening = new AbortController();
    const options = { passive: true, signal: this.#listening.signal };
    scroller.addEventListener('scroll', () => this.#onScroll(), options);
    scroller.addEventListener('wheel', (event) => this.#onWheel(event), options);
    scroller.addEventListener('touchstart', (event) => this.#onTouch(event), options);
    scroller.addEventListener('touchmove', (event) => this.#onTouch(event), options);
    document.addEventListener('selectionchange', () => this.#onSelection(scroller), options);
  }

  hostDisconnected(): void {
    this.#observer?.disconnect();
    this.#listening?.abort();
    this.#parts = this.#anchor = undefined;
  }

  follow(): void {
    this.#setFollowing(true);
    this.#top = this.#parts?.scroller.scrollTop ?? 0;
    this.#onResize();
  }

  /** At once, since a smooth scroll would be cut short by the first correction on its way. */
  showStart(): void {
    this.release();
    this.#parts?.scroller.scrollTo({ top: 0, behavior: 'instant' });
  }

  /** Moves by a screen, less a few lines that the reader keeps their place by. */
  page(direction: 1 | -1): void {
    const scroller = this.#parts?.scroller;
    scroller?.scrollBy({ top: direction * scroller.clientHeight * 0.85, behavior: 'instant' });
    this.#onScroll();
  }

  /** Stops following before the view has moved, since the next token would undo a small scroll. */
  release(): void {
    if (!this.isFollowing || !this.#parts) return;
    this.#setFollowing(false);
    this.#holdPlace(this.#parts);
  }

  /** Releases, if this gesture is going to scroll the view itself and not a box inside it. */
  releaseForUpward(gesture: Event): void {
    const scrolled = gesture
      .composedPath()
      .find((target) => target instanceof Element && target.scrollTop > 0);
    if (scrolled === this.#parts?.scroller) this.release();
  }

  /** Takes in any scrolling by the reader, and then puts the view where it belongs. */
  #settle(): void {
    const parts = this.#parts;
    // A hidden view has no position to learn from.
    if (!parts || parts.scroller.clientHeight === 0) return;
    const { scroller } = parts;
    // Zooming moves the position, which is not the reader's doing. In WebKit only the width tells.
    const scale = `${scroller.currentCSSZoom} ${scroller.offsetWidth}`;
    if (scale !== (this.#scale ?? scale)) this.#top = scroller.scrollTop;
    this.#scale = scale;
    this.#setFollowing(this.#readerFollows(parts));
    if (this.isFollowing) this.#showTail(parts);
    else this.#holdPlace(parts);
    this.#top = scroller.scrollTop;
    this.#height = scroller.scrollHeight;
  }

  #readerFollows({ scroller, content }: TailParts): boolean {
    const { scrollTop, scrollHeight, clientHeight } = scroller;
    if (scrollTop === 0 && bottomOf(content) <= clientHeight)
      return this.isFollowing || !this.#selected;
    // The end as the reader last saw it. A view that grows taller is moved up, but only this far.
    const endSeen = this.#height - clientHeight - slack;
    if (scrollTop < Math.min(this.#top, endSeen)) return false;
    // A fast stream moves the end between the reader's reaching it and our hearing of that.
    const end = this.#top < endSeen ? endSeen : scrollHeight - clientHeight - slack;
    return this.isFollowing || (scrollTop > this.#top && scrollTop >= end);
  }

  #showTail({ scroller, floor, content }: TailParts): void {
    // Only this may shorten the view, or the browser's correction would look like the reader's.
    const height = bottomOf(content);
    floor.style.minBlockSize = `${Math.max(0, height - 1)}px`;
    const tail = Math.max(0, height - scroller.clientHeight);
    if (height > 0 && Math.abs(tail - scroller.scrollTop) >= 1) scroller.scrollTop = tail;
  }

  #holdPlace({ scroller, floor, content }: TailParts): void {
    const top = scroller.scrollTop + (this.#anchor?.drift ?? 0);
    floor.style.minBlockSize = `${Math.floor(top + scroller.clientHeight)}px`;
    if (Math.abs(top - scroller.scrollTop) >= 0.5) scroller.scrollTop = top;
    this.#anchor = new Anchor(floor, content, scroller.getBoundingClientRect());
    const lineHeight = parseFloat(getComputedStyle(content).lineHeight) || 21;
    const distance = scroller.scrollHeight - scroller.clientHeight - scroller.scrollTop;
    const lines = distance > slack ? Math.ceil(distance / lineHeight) : 0;
    if (lines !== this.linesAbove) this.#host.requestUpdate();
    this.linesAbove = lines;
  }

  #setFollowing(isFollowing: boolean): void {
    if (isFollowing === this.isFollowing) return;
    this.isFollowing = isFollowing;
    this.linesAbove = 0;
    this.#anchor = undefined;

    this.#host.requestUpdate();
  }

  #onResize(): void {
    const parts = this.#parts;
    if (!parts) return;
    const { scroller } = parts;
    const { height } = scroller.getBoundingClientRect();
    this.#settle();
    // Nothing that is observed may be resized from here, or the page gets an error event. So
    // messages wake in the next frame, and a view that shrank with its floor is let go until then.
    const isResized = scroller.getBoundingClientRect().height !== height;
    if (isResized) this.#observer?.unobserve(scroller);
    requestAnimationFrame(() => {
      if (parts !== this.#parts) return;
      if (isResized) this.#observer?.observe(scroller);
      this.#onMove(parts);
    });
  }

  #onScroll(): void {
    if (!this.#parts || this.#parts.scroller.scrollTop === this.#top) return;
    this.#settle();
    this.#onMove(this.#parts);
  }

  #onSelection(scroller: HTMLElement): void {
    const before = this.#selected;
    this.#selected = selectedIn(scroller);
    // A change to the DOM can move a selection's ends, which is not the reader's doing.
    if (this.#selected === before) return;
    if (this.#selected) this.release();
    else if (!this.isFollowing && this.linesAbove === 0) this.follow();
  }

  #onWheel(event: WheelEvent): void {
    // With Ctrl the wheel zooms, and a sideways swipe is never quite level.
    if (event.ctrlKey || Math.abs(event.deltaY) <= Math.abs(event.deltaX)) return;
    if (event.deltaY < 0) this.releaseForUpward(event);
    else if (!this.isFollowing && this.linesAbove === 0) this.follow();
  }

  #onTouch(event: TouchEvent): void {
    const y = event.touches[0]?.clientY ?? 0;
    if (event.type === 'touchstart') this.#touchY = y;
    else if (y > this.#touchY + 8) this.releaseForUpward(event);
  }
}
