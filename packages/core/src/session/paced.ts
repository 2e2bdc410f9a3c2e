// When views are told of a change: often enough to look live, and never more than they can draw.
import { Observable, type MonoTypeOperatorFunction } from 'rxjs';
import type { Conversation } from '../model/conversation.js';
import { hasContent } from '../reduce/totals.js';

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
      this.#cancelPending = nextFrame(() => this.flush());
    };
    const wait = Math.min(this.#throttle, this.#paintedAt + this.#throttle - Date.now());
    if (wait > 0) this.#cancelPending = after(wait, onNextFrame);
    else onNextFrame();
  }

  now(): void {
    if (surroundings.document?.hidden) this.soon();
    else this.flush();
  }

  cancel(): void {
    this.#cancelPending?.();
    this.#cancelPending = undefined;
  }

  flush(): void {
    this.cancel();
    this.#paintedAt = Date.now();
    this.#paint();
  }
}

/** What the user is waiting for paints at once: a run's start, first token and end, and an ask. */
export function isMilestone(before: Conversation, after: Conversation): boolean {
  if (before.run !== after.run || before.asks !== after.asks) return true;
  return !!before.live && !!after.live && !hasContent(before.live) && hasContent(after.live);
}

const isConversation = (value: unknown): value is Conversation =>
  Array.isArray((value as Partial<Conversation> | undefined)?.asks);

export interface PaceOptions {
  /** The least time between values, in milliseconds. By default there is one a frame. */
  readonly throttle?: number;
}

/**
 * Passes on the latest value once a frame, as a session does. The first value and the last are not
 * held back, nor is a conversation in which a run starts, first speaks, asks or ends.
 */
export function paced<Value>({ throttle = 0 }: PaceOptions = {}): MonoTypeOperatorFunction<Value> {
  return (source) =>
    new Observable((subscriber) => {
      let latest: { readonly value: Value } | undefined;
      let told = latest;
      const tell = (): void => {
        if (latest && latest !== told) subscriber.next((told = latest).value);
      };
      const painter = new Painter(tell, throttle);
      subscriber.add(() => painter.cancel());
      return source.subscribe({
        next(value) {
          const before = latest;
          latest = { value };
          const isAwaited =
            !before ||
            (isConversation(before.value) &&
              isConversation(value) &&
              isMilestone(before.value, value));
          if (isAwaited) painter.now();
          else painter.soon();
        },
        error(thrown) {
          tell();
          subscriber.error(thrown);
        },
        complete() {
          tell();
          subscriber.complete();
        },
      });
    });
}
