// Tells a view what a text gained since it last drew it. Comparing the two texts would take longer
// as they grow, so once a part has been asked about, the reducer notes each piece that it adds.
import type { TextPart } from '../model/parts.js';

/** The piece that made one version of a text, and the note of the version after it. */
interface Growth {
  readonly delta: string;
  next?: Growth;
}

/** Only a shortcut: the answers are the same without it. A note is freed with its old version. */
const growth = new WeakMap<TextPart, Growth>();

export function noteAppend(before: TextPart, after: TextPart, delta: string): void {
  const previous = growth.get(before);
  if (previous) growth.set(after, (previous.next = { delta }));
}

/** What was appended between two versions of a part, or undefined if it changed in another way. */
export function appendedText(before: TextPart, after: TextPart): string | undefined {
  const end = growth.get(after);
  if (!end) growth.set(after, { delta: '' });
  if (before === after) return '';
  let added = '';
  for (let step = end && growth.get(before)?.next; step; step = step.next) {
    added += step.delta;
    if (step === end) return added;
  }
  return after.text.startsWith(before.text) ? after.text.slice(before.text.length) : undefined;
}
