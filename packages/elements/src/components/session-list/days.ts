// Lays sessions out as lines of one height, with a line for the heading of each day. Where a line
// is then follows from its number, so that only those in view need be drawn.
import type { SessionSummary } from '#core';

export interface Day {
  /** Local midnight, in milliseconds. It is infinite for the group that is pinned above the days. */
  readonly start: number;
  /** The line of its heading. */
  readonly line: number;
  size: number;
}

export interface Row {
  readonly session: SessionSummary;
  readonly day: Day;
  readonly line: number;
}

const dayMs = 86_400_000;
const midnightBefore = (time: number): number => new Date(time).setHours(0, 0, 0, 0);

export const isPinned = ({ start }: Day): boolean => start === Infinity;

/** `sessions` are latest first. One from a clock that is ahead counts as of today. */
export function layOut(
  pinned: readonly SessionSummary[],
  sessions: readonly SessionSummary[],
): Row[] {
  const now = Date.now();
  let day: Day | undefined;
  let line = 0;
  return [...pinned, ...sessions].map((session, index) => {
    const time = index < pinned.length ? Infinity : Math.min(session.updatedAt || 0, now);
    if (!day || time < day.start)
      day = { start: time === Infinity ? time : midnightBefore(time), line: line++, size: 0 };
    day.size++;
    return { session, day, line: line++ };
  });
}

const formats = new Map<string, Intl.DateTimeFormat>();

/** "Today", "Yesterday", a weekday within a week, and then the date. */
export function nameOf({ start }: Day, locale: string): string {
  // Rounded, since a day on which the clocks change is an hour longer or shorter.
  const age = Math.round((midnightBefore(Date.now()) - start) / dayMs);
  if (age < 2) return new Intl.RelativeTimeFormat(locale, { numeric: 'auto' }).format(-age, 'day');
  const isThisYear = new Date(start).getFullYear() === new Date().getFullYear();
  const options: Intl.DateTimeFormatOptions =
    age < 7
      ? { weekday: 'long' }
      : { month: 'long', day: 'numeric', year: isThisYear ? undefined : 'numeric' };
  const key = locale + JSON.stringify(options);
  const format = formats.get(key) ?? new Intl.DateTimeFormat(locale, options);
  formats.set(key, format);
  return format.format(start);
}
