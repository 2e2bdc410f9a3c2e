import type { TextPart } from '../model/parts.js';

interface Link {
  readonly delta: string;
  next?: Link;
}

// Links point forwards, so they are freed as soon as no view holds an older version of the part.
const links = new WeakMap<TextPart, Link>();

export function noteAppend(before: TextPart, after: TextPart, delta: string): void {
  let previous = links.get(before);
  if (!previous) links.set(before, (previous = { delta: '' }));
  links.set(after, (previous.next = { delta }));
}

/**
 * What was appended between two versions of a part, or undefined if that is not known, as after
 * a replacement or a snapshot. Slicing the whole text instead would copy it on every frame.
 */
export function appendedText(before: TextPart, after: TextPart): string | undefined {
  if (before === after) return '';
  const end = links.get(after);
  let text = '';
  for (let link = end && links.get(before)?.next; link; link = link.next) {
    text += link.delta;
    if (link === end) return text;
  }
  return undefined;
}
