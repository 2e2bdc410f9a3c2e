import { Observable, defer, from, map, tap, zip } from 'rxjs';
import type { MonoTypeOperatorFunction, ObservableInput } from 'rxjs';
import type { AgentEvent } from '#core';

/** Events with their timing, as plain JSON. */
export interface Recording {
  /** The version of this format. */
  readonly liveturn: 1;
  /** `at` counts milliseconds from the start. */
  readonly entries: readonly { readonly at: number; readonly event: AgentEvent }[];
}

/** Passes events on unchanged, and hands over their recording when they end or are unsubscribed. */
export function record(save: (recording: Recording) => void): MonoTypeOperatorFunction<AgentEvent> {
  return (source) =>
    defer(() => {
      const start = Date.now();
      const entries: Recording['entries'][number][] = [];
      return source.pipe(
        tap({
          next: (event) => entries.push({ at: Date.now() - start, event }),
          finalize: () => save({ liveturn: 1, entries }),
        }),
      );
    });
}

export interface ReplayOptions {
  /** 2 is twice as fast as it was recorded, and `Infinity` does not wait at all. */
  readonly speed?: number;
  /** The milliseconds between events that come without timing. */
  readonly interval?: number;
  /** Plays one event each time this emits, instead of following the clock. */
  readonly steps?: ObservableInput<unknown>;
}

function entriesOf(
  source: Recording | readonly AgentEvent[],
  interval: number,
): Recording['entries'] {
  if (Array.isArray(source)) return source.map((event, index) => ({ at: index * interval, event }));
  const { liveturn: version, entries } = source as Recording;
  if (version === 1 && Array.isArray(entries)) return entries;
  throw new TypeError(
    typeof version === 'number' && version !== 1
      ? `This recording has version ${String(version)}; only version 1 can be read.`
      : 'replay needs a recording or a list of events.',
  );
}

/** Plays a recording or a list of events. `() => replay(recording)` is a runner. */
export function replay(
  source: Recording | readonly AgentEvent[],
  { speed = 1, interval = 20, steps }: ReplayOptions = {},
): Observable<AgentEvent> {
  const entries = entriesOf(source, interval);
  if (!(speed > 0)) throw new RangeError('The speed of a replay must be above 0.');
  if (steps) return zip(from(entries), steps).pipe(map(([{ event }]) => event));
  return new Observable((subscriber) => {
    const start = Date.now();
    let index = 0;
    let timer: ReturnType<typeof setTimeout> | undefined;
    // Each wait is measured from the start, so that late timers do not add up.
    const play = (): void => {
      for (let entry = entries[index]; entry && !subscriber.closed; entry = entries[++index]) {
        const wait = start + entry.at / speed - Date.now();
        if (wait > 0) return void (timer = setTimeout(play, wait));
        subscriber.next(entry.event);
      }
      subscriber.complete();
    };
    play();
    return () => clearTimeout(timer);
  });
}
