import type { Part, TextPart } from '../model/parts.js';
import { noteAppend } from './appended-text.js';
import { defined, mapKeeping } from './objects.js';

export type Parts = readonly Part[];

type WithoutId<T> = T extends unknown ? Omit<T, 'id'> : never;

export const isText = (part: Part): part is TextPart =>
  part.type === 'text' || part.type === 'thinking';

export function endText(part: TextPart, time: number | undefined): TextPart {
  if (!part.streaming) return part;
  const { streaming, ...rest } = part;
  const ended = defined({ ...rest, endedAt: time });
  noteAppend(part, ended, '');
  return ended;
}

/** Ends text that has no `partId`, since no event will name it to end it. */
export function endUnnamedText(parts: Parts, time: number | undefined): Parts {
  return mapKeeping(parts, (part) =>
    isText(part) && part.ref === undefined ? endText(part, time) : part,
  );
}

export function appendPart(parts: Parts, part: WithoutId<Part>, time: number | undefined): Parts {
  // Citations and application data arrive in mid-sentence, and must not cut the paragraph in two.
  const isInline = part.type === 'source' || part.type === 'custom';
  const id = String(Number(parts.at(-1)?.id ?? -1) + 1);
  return [...(isInline ? parts : endUnnamedText(parts, time)), defined({ ...part, id })];
}
