import type { Part, TextPart, ToolPart, ToolState } from '../model/parts.js';
import { noteAppend } from './appended-text.js';
import { defined, replaceAt } from './objects.js';

export type Parts = readonly Part[];

type WithoutId<T> = T extends unknown ? Omit<T, 'id'> : never;

export const isText = (part: Part): part is TextPart =>
  part.type === 'text' || part.type === 'thinking';

const openStates: readonly ToolState[] = ['input-streaming', 'awaiting-approval', 'running'];

export const isOpenTool = (tool: ToolPart): boolean => openStates.includes(tool.state);

/** Whether it is still being written, or is a call that has yet to end. */
export const isOpenPart = (part: Part): boolean =>
  part.type === 'tool' ? isOpenTool(part) : isText(part) && !!part.streaming;

/** Citations and application data arrive in mid-sentence, and must not cut the paragraph in two. */
const isInline = ({ type }: Pick<Part, 'type'>): boolean => type === 'source' || type === 'custom';

export function endText(part: TextPart, time: number | undefined): TextPart {
  if (!part.streaming) return part;
  const { streaming, ...rest } = part;
  const ended = defined({ ...rest, endedAt: time });
  noteAppend(part, ended, '');
  return ended;
}

/** Ends text that has no `partId`, since no event will name it to end it. */
export function endUnnamedText(parts: Parts, time: number | undefined): Parts {
  // Any earlier such text was ended by the part that followed it.
  const index = parts.findLastIndex((part) => !isInline(part));
  const last = parts[index];
  const isUnnamed = last && isText(last) && last.ref === undefined;
  return isUnnamed ? replaceAt(parts, index, endText(last, time)) : parts;
}

export function appendPart(parts: Parts, part: WithoutId<Part>, time: number | undefined): Parts {
  const id = String(Number(parts.at(-1)?.id ?? -1) + 1);
  return [...(isInline(part) ? parts : endUnnamedText(parts, time)), defined({ ...part, id })];
}
