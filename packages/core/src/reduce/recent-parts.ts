// Keeps an event as cheap in the 3,000th call of a reply as in the first. Parts are an immutable
// array, so changing one copies them all. The finished parts of a long live reply are therefore set
// aside, events are applied to the rest, and the two are joined when somebody reads `parts`.
import type { OutputEvent } from '../model/events.js';
import { isOpenPart, isText, type Parts } from './part-list.js';

/** A reply, or the call that runs a sub-agent. */
interface Holder {
  readonly parts?: Parts;
}

/** Only a shortcut: a holder that is missing here, such as a copy, gives the same results. */
const splits = new WeakMap<Holder, { readonly finished: Parts; readonly recent: Holder }>();

const mostRecent = 128;
const leastRecent = 32;

/** The parts that have been set aside, if any. Reading these costs no joining. */
export const finishedPartsOf = (holder: Holder): Parts => splits.get(holder)?.finished ?? [];

/** The recent parts of a reply or a call if those are enough, and else all. Only all must be copied. */
export function partsWhere(holder: Holder, areEnough: (recent: Parts) => boolean): Parts {
  const recent = splits.get(holder)?.recent.parts;
  return recent && areEnough(recent) ? recent : (holder.parts ?? []);
}

/** Whether an event has the same effect on these parts, whatever finished ones come before them. */
export function staysWithin(parts: Parts, event: OutputEvent): boolean {
  if (event.type === 'part.end') {
    return parts.some((part) => isText(part) && part.ref === event.partId);
  }
  if (event.type === 'source') return event.markBack === undefined;
  if (event.type === 'custom') return event.key === undefined;
  if (event.type !== 'tool.start' && 'callId' in event) return holdsCall(parts, event.callId);
  return !/^(part\.|plan)/.test(event.type);
}

export const holdsCall = (parts: Parts, callId: string): boolean =>
  parts.findLastIndex((part) => part.type === 'tool' && part.callId === callId) >= 0;

/** Gives `change` a holder of only the recent parts if those are enough, and else of them all. */
export function changeRecent<Held extends Holder>(
  holder: Held,
  areEnough: (recent: Parts) => boolean,
  change: (holder: Held) => Held,
): Held {
  const split = splits.get(holder);
  const isShort = split && areEnough(split.recent.parts ?? []);
  const before = isShort ? (split.recent as Held) : holder;
  let recent = change(before);
  if (recent === before) return holder;
  let finished = isShort ? split.finished : [];
  const { parts = [] } = recent;
  if (parts.length > mostRecent) {
    const last = parts.length - leastRecent;
    const end = parts.findIndex((part, index) => index === last || isOpenPart(part));
    if (end > 0) {
      finished = finished.concat(parts.slice(0, end));
      recent = { ...recent, parts: parts.slice(end) };
    }
  }
  return finished.length > 0 ? joined(finished, recent) : recent;
}

function joined<Held extends Holder>(finished: Parts, recent: Held): Held {
  let all: Parts | undefined;
  const holder = {
    ...recent,
    get parts() {
      return (all ??= finished.concat(recent.parts ?? []));
    },
  };
  splits.set(holder, { finished, recent });
  return holder;
}
