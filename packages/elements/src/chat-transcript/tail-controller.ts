import type { ReactiveController, ReactiveElement } from 'lit';
import { Anchor } from './anchor.js';

/** Zoom makes positions fractional, while heights are rounded. */
const slack = 1.5;

export interface TailParts {
  readonly scroller: HTMLElement;
  /** All that scrolls. It is kept from shrinking under the reader. */
  readonly floor: HTMLElement;
  /** The messages. */
  readonly content: HTMLElement;
}

/** Follows the end of a growing view until the reader scrolls up, and then holds their place. */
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
  #end = 0;
  #touchY = 0;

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
    this.#observer = new ResizeObserver(() => this.settle());
    this.#observer.observe(scroller);
    this.#observer.observe(content);
    this.#listening = new AbortController();
    const options = { passive: true, signal: this.#listening.signal };
    scroller.addEventListener('scroll', () => this.settle(true), options);
    scroller.addEventListener('wheel', (event) => this.#onWheel(event), options);
    scroller.addEventListener('touchstart', (event) => this.#onTouch(event), options);
    scroller.addEventListener('touchmove', (event) => this.#onTouch(event), options);
  }

  hostDisconnected(): void {
    this.#observer?.disconnect();
    this.#listening?.abort();
    this.#parts = this.#anchor = undefined;
  }

  follow(): void {
    this.#setFollowing(true);
    this.#top = this.#parts?.scroller.scrollTop ?? 0;
    this.settle();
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
  settle(isScroll = false): void {
    const parts = this.#parts;
    // A hidden view has no position to learn from.
    if (!parts || parts.scroller.clientHeight === 0) return;
    const { scroller, content } = parts;
    const { scrollTop, scrollHeight, clientHeight } = scroller;
    const end = scrollHeight - clientHeight;
    // When content shrinks, the browser moves the view up, but only as far as the end.
    if (scrollTop < this.#top && scrollTop < end - slack) this.#setFollowing(false);
    else if (scrollTop > this.#top && scrollTop >= this.#endSeen(end) - slack)
      this.#setFollowing(true);
    else if (content.offsetHeight <= clientHeight && scrollTop === 0) this.#setFollowing(true);

    if (this.isFollowing) {
      const tail = scroller.scrollHeight - clientHeight;
      if (Math.abs(tail - scroller.scrollTop) >= 1) scroller.scrollTop = tail;
    } else {
      this.#holdPlace(parts);
    }
    const hasMoved = scroller.scrollTop !== this.#top;
    this.#top = scroller.scrollTop;
    this.#end = scroller.scrollHeight - clientHeight;
    if (!this.isFollowing || hasMoved || !isScroll) this.#onMove(parts);
  }

  /** A fast stream moves the end between a reader's reaching it and our hearing of that. */
  #endSeen(end: number): number {
    return this.#top < this.#end - slack ? Math.min(end, this.#end) : end;
  }

  #holdPlace({ scroller, floor, content }: TailParts): void {
    const top = scroller.scrollTop + (this.#anchor?.drift ?? 0);
    floor.style.minBlockSize = `${Math.floor(top + scroller.clientHeight)}px`;
    if (Math.abs(top - scroller.scrollTop) >= 0.5) scroller.scrollTop = top;
    this.#anchor = new Anchor(floor, content, scroller.getBoundingClientRect().top);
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
    this.#parts?.floor.style.removeProperty('min-block-size');
    this.#host.requestUpdate();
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
