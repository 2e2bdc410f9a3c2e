/** The little of a browser that pacing needs. Elsewhere, a timer stands in for frames. */
interface Surroundings {
  requestAnimationFrame?(callback: () => void): number;
  cancelAnimationFrame?(handle: number): void;
  document?: { hidden: boolean };
}

const surroundings = globalThis as Surroundings;
const frameMs = 16;

type Cancel = () => void;

function after(ms: number, callback: () => void): Cancel {
  const timer = setTimeout(callback, ms);
  return () => clearTimeout(timer);
}

/** A hidden tab gets no frames, so this also waits until it is shown again. */
function nextFrame(callback: () => void): Cancel {
  const handle = surroundings.requestAnimationFrame?.(callback);
  if (handle === undefined) return after(frameMs, callback);
  return () => surroundings.cancelAnimationFrame?.(handle);
}

/** Decides when to paint: at most once a frame, and no more often than the throttle allows. */
export class Painter {
  readonly #paint: () => void;
  readonly #throttle: number;
  #cancelPending: Cancel | undefined;
  #paintedAt = -Infinity;

  constructor(paint: () => void, throttle: number) {
    this.#paint = paint;
    this.#throttle = throttle;
  }

  soon(): void {
    if (this.#cancelPending) return;
    const onNextFrame = (): void => {
      this.#cancelPending = nextFrame(() => this.#flush());
    };
    const wait = Math.min(this.#throttle, this.#paintedAt + this.#throttle - Date.now());
    if (wait > 0) this.#cancelPending = after(wait, onNextFrame);
    else onNextFrame();
  }

  now(): void {
    if (surroundings.document?.hidden) this.soon();
    else this.#flush();
  }

  cancel(): void {
    this.#cancelPending?.();
    this.#cancelPending = undefined;
  }

  #flush(): void {
    this.cancel();
    this.#paintedAt = Date.now();
    this.#paint();
  }
}
