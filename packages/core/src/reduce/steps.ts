// A long reply is shown, and sent to clients, as its latest steps. A step is one tool call, with the
// text and thinking that follow it. A notice at the start stands for the steps that a client lacks.
import type { OmittedSteps, Part, StepCount } from '../model/parts.js';
import { mapKeeping } from './objects.js';
import { isOpenPart, type Parts } from './part-list.js';

/** What the host left out of these parts, if anything. */
export const omittedFrom = ([first]: Parts): OmittedSteps | undefined =>
  first?.type === 'notice' ? first.omitted : undefined;

/** Whether a part stays when its step is folded away. Sources do because their place numbers them. */
export const outlastsStep = (part: Part): boolean =>
  part.type === 'plan' || part.type === 'source' || isOpenPart(part);

/** Counts the calls in these parts, and those that the host left out of them. */
export function countSteps(parts: Parts): StepCount {
  let { steps = 0, calls = 0, failed = 0 } = omittedFrom(parts) ?? {};
  for (const part of parts) {
    if (part.type !== 'tool') continue;
    const inner = part.parts && countSteps(part.parts);
    steps++;
    calls += 1 + (inner?.calls ?? 0);
    failed += Number(part.state === 'failed') + (inner?.failed ?? 0);
  }
  return { steps, calls, failed };
}

/** Where the last `count` steps before `end` begin, or 0 if there are fewer. */
export function startOfSteps(parts: Parts, count: number, end = parts.length): number {
  let index = end;
  for (let left = count; left > 0 && index > 0;) if (parts[--index]?.type === 'tool') left--;
  return index;
}

/** Puts a page in place of all before the part that the path leads to. */
export function prependSteps(parts: Parts, [id, ...inner]: readonly string[], page: Parts): Parts {
  if (inner.length > 0) {
    return mapKeeping(parts, (part) =>
      part.id === id && part.type === 'tool' && part.parts
        ? { ...part, parts: prependSteps(part.parts, inner, page) }
        : part,
    );
  }
  // A page that does not join on is a repeat.
  if (omittedFrom(parts)?.path.at(-1) !== id) return parts;
  return [...page, ...parts.slice(parts.findIndex((part) => part.id === id))];
}
