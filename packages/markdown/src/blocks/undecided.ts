import { isHalfTag } from '../inline/tags.js';
import { envelope } from '../leniencies/fences.js';

/** Longer than any run of markers that a writer means as one. */
const LONGEST_MARKERS = 200;

const containerMarkers = /^(?:[ \t>]|(?:[-+*]|\d{1,9}[.)])[ \t])*/;
const halfMarker = /^(?:[-+*_=#`~| \t]*|\d{1,9}[.)]?|\[(?:[ xX]\]?\s*)?|\[\^[^\s\]]*(?:\]:?\s*)?)$/;
const halfAlert = /^(?:\*\*)?\[![a-z]{0,9}(?:\]\*?)?$/i;
const fenceOpener = /^(?:`{3,}[^`]*|~{3,}.*)$/;

/** Whether an unfinished line is so far only markers, whose meaning the next characters decide. */
export function isUndecided(text: string): boolean {
  if (text.length > LONGEST_MARKERS) return false;
  const rest = text.replace(containerMarkers, '');
  const isHalf = halfMarker.test(rest) || halfAlert.test(rest) || isHalfTag(rest);
  return isHalf || fenceOpener.test(rest) || envelope.begin.startsWith(rest);
}

export const mayBeDelimiterRow = (text: string): boolean => /^[|:\- \t]*$/.test(text);
