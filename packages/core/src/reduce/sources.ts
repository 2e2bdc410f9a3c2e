import type { EventOf } from '../model/events.js';
import type { SourceMark, SourcePart } from '../model/parts.js';
import { replaceAt, withoutEnvelope } from './objects.js';
import { appendPart, type Parts } from './part-list.js';

/** The place that lies so many characters before the end of the text so far. */
export function markAt(parts: Parts, back: number): SourceMark | undefined {
  let left = Math.max(0, back);
  for (let index = parts.length - 1; index >= 0; index--) {
    const part = parts[index];
    if (part?.type !== 'text') continue;
    if (left < part.text.length) return { partId: part.id, offset: part.text.length - left };
    left -= part.text.length;
  }
  return undefined;
}

/** A source that is cited again gains a mark, and is not listed twice. */
export function addSource(parts: Parts, event: EventOf<'source'>): Parts {
  const { markBack, marks: given, ...source } = withoutEnvelope(event) as typeof event & SourcePart;
  const mark = markBack === undefined ? undefined : markAt(parts, markBack);
  if (!mark) return appendPart(parts, source, event.time);
  const index = parts.findIndex(
    (part) =>
      part.type === 'source' &&
      (part.url ?? part.title) === (source.url ?? source.title) &&
      part.excerpt === source.excerpt,
  );
  const earlier = parts[index] as SourcePart | undefined;
  if (!earlier) return appendPart(parts, { ...source, marks: [mark] }, event.time);
  const { marks = [] } = earlier;
  const isRepeat = marks.some(
    ({ partId, offset }) => partId === mark.partId && offset === mark.offset,
  );
  return isRepeat ? parts : replaceAt(parts, index, { ...earlier, marks: [...marks, mark] });
}
