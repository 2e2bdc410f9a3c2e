/** Evens out text that arrives in bursts. It loads with the first message that is to be `smooth`. */

/** By when all of a burst is shown. With a frame or two of drawing, that stays under 300 ms. */
const DELAY_MS = 220;
const FRAME_MS = 16;

const graphemes = new Intl.Segmenter();

/** Holds new text back, and lets it go a little at each frame. */
export class Smoother {
  #held = '';
  /** For each burst that is not all shown: where it ends in the held text, and when it is due. */
  #bursts: { end: number; dueAt: number }[] = [];
  /** The grapheme that was let go last. What follows it may be part of it. */
  #last = '';
  #passedAt = 0;
  #isFrameRequested = false;
  readonly #reducedMotion = matchMedia('(prefers-reduced-motion: reduce)');
  readonly #onFrame: () => void;

  /** `onFrame` is called at each frame while text is held, and should lead to a call of `pass`. */
  constructor(onFrame: () => void) {
    this.#onFrame = onFrame;
  }

  get heldLength(): number {
    return this.#held.length;
  }

  /** Takes what has arrived, and gives what is to be shown now: all of it, unless it `mayHold` some. */
  pass(arrived: string, mayHold: boolean, now = performance.now()): string {
    if (!this.#held) this.#passedAt = now - FRAME_MS;
    this.#held += arrived;
    if (arrived) this.#bursts.push({ end: this.#held.length, dueAt: now + DELAY_MS });
    // A hidden page has no frames.
    const isHolding = mayHold && !this.#reducedMotion.matches && !document.hidden;
    return this.#release(isHolding ? this.#lengthDue(now) : this.#held.length);
  }

  /** Goes at the slowest steady pace that still shows each burst in time. */
  #lengthDue(now: number): number {
    const since = this.#passedAt;
    const length = this.#bursts.reduce(
      (most, { end, dueAt }) =>
        Math.max(most, dueAt <= now ? end : Math.floor((end * (now - since)) / (dueAt - since))),
      0,
    );
    // Until a whole character is due, the time adds up.
    if (length > 0) this.#passedAt = now;
    return length;
  }

  /** Lets go of this many characters, and of the rest of the grapheme that they end in. */
  #release(length: number): string {
    const start = this.#last.length;
    const last =
      length > 0 ? graphemes.segment(this.#last + this.#held).containing(start + length - 1) : null;
    const count = last ? last.index + last.segment.length - start : 0;
    const released = this.#held.slice(0, count);
    this.#last = last?.segment ?? this.#last;
    this.#held = this.#held.slice(count);
    this.#bursts = this.#bursts.filter((burst) => (burst.end -= count) > 0);
    if (this.#held) this.#requestFrame();
    return released;
  }

  #requestFrame(): void {
    if (this.#isFrameRequested) return;
    this.#isFrameRequested = true;
    requestAnimationFrame(() => {
      this.#isFrameRequested = false;
      this.#onFrame();
    });
  }
}
