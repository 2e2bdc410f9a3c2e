import type { EventOf } from '../model/events.js';
import type { Part, TextPart } from '../model/parts.js';
import { noteAppend } from './appended-text.js';
import { changed, defined, replaceAt, withNative } from './objects.js';
import { appendPart, endText, isText, type Parts } from './part-list.js';

export function appendDelta(parts: Parts, event: EventOf<'message.delta'>): Parts {
  const { kind, delta, partId: ref, native, time } = event;
  const index = parts.findLastIndex(
    (part) => part.type === kind && part.streaming && part.ref === ref,
  );
  if (index < 0) {
    // A named part counts even when empty: it may exist only to carry a signature.
    if (!delta && ref === undefined && !native) return parts;
    const part = { type: kind, text: delta, streaming: true, ref, native, startedAt: time };
    return appendPart(parts, part, time);
  }
  const before = parts[index] as TextPart;
  const after = withNative(changed(before, { text: before.text + delta }), native);
  noteAppend(before, after, delta);
  return replaceAt(parts, index, after);
}

const latestText = (parts: Parts, ref: string | undefined): number =>
  parts.findLastIndex((part) => isText(part) && part.ref === ref);

export function endPart(parts: Parts, event: EventOf<'part.end'>): Parts {
  const index = latestText(parts, event.partId);
  if (index < 0) return parts;
  const ended = endText(parts[index] as TextPart, event.time);
  return replaceAt(parts, index, withNative(ended, event.native));
}

export function replacePart(parts: Parts, event: EventOf<'part.replace'>): Parts {
  const { kind, text, partId, native, time } = event;
  const index = latestText(parts, partId);
  if (index < 0) {
    return appendDelta(parts, {
      type: 'message.delta',
      kind: kind ?? 'text',
      delta: text ?? '',
      partId,
      native,
      time,
    });
  }
  const replaced = { ...(parts[index] as TextPart), ...defined({ type: kind, text }) } as TextPart;
  return replaceAt(parts, index, withNative(replaced, native));
}

function sourceIdOf(part: Part): string | undefined {
  if (part.type === 'tool') return part.callId;
  if (part.type === 'plan') return part.planId;
  return isText(part) ? part.ref : undefined;
}

export function retractParts(parts: Parts, { ids, from }: EventOf<'part.retract'>): Parts {
  const kept = ids
    ? parts.filter((part) => !ids.some((id) => id === sourceIdOf(part)))
    : parts.slice(0, from ?? parts.findLastIndex((part) => part.type === 'step') + 1);
  return kept.length === parts.length ? parts : kept;
}
