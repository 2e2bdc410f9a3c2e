import type { TextPart } from '../model/parts.js';

interface Link {
  readonly delta: string;
  next?: Link;
}

// Links point forwards, so they are freed as soon as no view holds an older version of the part.
const links = new WeakMap<TextPart, Link>();
// Keeping links is a large share of the cost of a delta, and a server never asks for them.
let hasBeenAsked = false;

export function noteAppend(before: TextPart, after: TextPart, delta: string): void {
  if (!hasBeenAsked) return;
  let previous = links.get(before);
  if (!previous) links.set(before, (previous = { delta: '' }));
  links.set(after, (previous.next = { delta }));
}

/**
 * What was appended between two versions of a part, or undefined if that is not known, as after
 * a replacement or a snapshot, or at the very first call. Slicing the whole text instead would copy it on every frame.
 */
export function appendedText(before: TextPart, after: TextPart): string | undefined {
  hasBeenAsked = true;
  if (before === after) return '';
  const end = links.get(after);
  let text = '';
  for (let link = end && links.get(before)?.next; link; link = link.next) {
    text += link.delta;
    if (link === end) return text;
  }
  return undefined;
}
