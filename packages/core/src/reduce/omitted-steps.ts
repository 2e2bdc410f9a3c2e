// The host's side of paging a long reply: what a client is sent of it, and which events that client
// can then apply. The second follows the reducer's rules for finding the part that an event is about.
import type { Message } from '../model/conversation.js';
import type { AgentEvent } from '../model/events.js';
import type { NoticePart, Part, ToolPart } from '../model/parts.js';
import { isText, type Parts } from './part-list.js';
import { holdsCall, partsWhere, staysWithin } from './recent-parts.js';
import type { StampedOutput } from './reply.js';
import { markAt } from './sources.js';
import { countSteps, outlastsStep, startOfSteps } from './steps.js';

/** Every client has this many of the latest steps of a reply, and of each sub-agent in it. */
const leastSteps = 10;
const mostSteps = 90;

/** What a snapshot or a page may still hold. It is spent as parts are taken, newest first. */
export interface Allowance {
  parts: number;
  /** Characters of JSON. */
  length: number;
}

/** Where a list of parts lies: in which message, and under which calls. */
export interface PartsPlace {
  readonly messageId: string;
  readonly path: readonly string[];
  readonly isLive: boolean;
}

/** An event that finds no part with its key adds one, so a client needs all that have a key. */
const isKeyed = (part: Part): boolean => part.type === 'custom' && part.key !== undefined;

/** The latest steps within the allowance. It returns the same array if that is all of them. */
export function latestSteps(parts: Parts, place: PartsPlace, allowance: Allowance): Parts {
  const take = (part: Part): Part => {
    const inner = part.type === 'tool' ? part.parts : undefined;
    allowance.parts--;
    allowance.length -= JSON.stringify({ ...part, parts: undefined }).length;
    const path = [...place.path, part.id];
    const latest = inner && latestSteps(inner, { ...place, path }, allowance);
    return latest === inner ? part : { ...(part as ToolPart), parts: latest };
  };
  const isKept = (part: Part): boolean => outlastsStep(part) || (place.isLive && isKeyed(part));
  const tail: Part[] = [];
  let steps = 0;
  for (const part of parts.toReversed()) {
    tail.push(take(part));
    if (part.type !== 'tool' || ++steps < leastSteps) continue;
    if (steps >= mostSteps || allowance.parts <= 0 || allowance.length <= 0) break;
  }
  tail.reverse();
  const earlier = parts.slice(0, parts.length - tail.length);
  const count = countSteps(earlier.filter((part) => !isKept(part)));
  if (count.steps === 0) {
    const all = [...earlier.map(take), ...tail];
    return all.every((part, index) => part === parts[index]) ? parts : all;
  }
  const notice: NoticePart = {
    type: 'notice',
    id: 'omitted',
    topic: 'omitted',
    text: `Earlier steps that are not loaded: ${count.steps.toLocaleString('en')}.`,
    omitted: { ...count, messageId: place.messageId, path: [...place.path, tail[0]?.id ?? ''] },
  };
  return [notice, ...earlier.filter(isKept).map(take), ...tail];
}

const mayBeOmitted = (parts: Parts, index: number): boolean =>
  index >= 0 && !outlastsStep(parts[index] as Part) && index < startOfSteps(parts, leastSteps);

/** The call that an event with this id goes to, and whether a client may lack it. */
function findCall(parts: Parts, callId: string): [ToolPart, mayLack: boolean] | undefined {
  const own = parts.findLastIndex((part) => part.type === 'tool' && part.callId === callId);
  if (own >= 0) return [parts[own] as ToolPart, mayBeOmitted(parts, own)];
  for (let index = parts.length - 1; index >= 0; index--) {
    const part = parts[index];
    const inner = part?.type === 'tool' && part.parts && findCall(part.parts, callId);
    if (inner) return [inner[0], inner[1] || mayBeOmitted(parts, index)];
  }
  return undefined;
}

function reachesIn(holder: Message | ToolPart, event: StampedOutput): boolean {
  const parts = partsWhere(holder, (recent) => staysWithin(recent, event));
  switch (event.type) {
    case 'part.retract':
      return startOfSteps(parts, leastSteps) > 0;
    case 'part.end':
    case 'part.replace':
      return mayBeOmitted(
        parts,
        parts.findLastIndex((part) => isText(part) && part.ref === event.partId),
      );
    case 'source': {
      const start = event.markBack === undefined ? 0 : startOfSteps(parts, leastSteps);
      return start > 0 && !markAt(parts.slice(start), event.markBack ?? 0);
    }
    case 'tool.start':
      return false;
    default:
      return 'callId' in event && !!findCall(parts, event.callId)?.[1];
  }
}

/** Whether a client that was sent `latestSteps` of this live reply may lack what the event needs. */
export function reachesOmittedSteps(reply: Message, event: AgentEvent): boolean {
  // An ask only changes a call that is open, which a call that has been left out may hide by its id.
  const callId =
    event.type === 'ask.opened' ? event.ask.callId : (event as StampedOutput).parentCallId;
  const found =
    callId !== undefined &&
    findCall(
      partsWhere(reply, (recent) => holdsCall(recent, callId)),
      callId,
    );
  return found
    ? found[1] || reachesIn(found[0], event as StampedOutput)
    : reachesIn(reply, event as StampedOutput);
}
