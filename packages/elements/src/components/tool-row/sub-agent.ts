import type { Part } from '#core';
import { startOf } from './describe.js';

const maxRows = 8;
const maxCharacters = 480;

/** The latest of a sub-agent's output, within the cap, and whether that leaves anything out. */
export function previewOf(parts: readonly Part[]): { parts: Part[]; isCut: boolean } {
  const shown: Part[] = [];
  let rows = maxRows;
  let characters = maxCharacters;
  let isCut = false;
  for (const part of parts.filter(({ type }) => type !== 'step').reverse()) {
    if (rows <= 0 || characters <= 0) return { parts: shown, isCut: true };
    if (part.type === 'text') {
      const text = startOf(part.text, rows, characters);
      const isWhole = text.length === part.text.length;
      shown.unshift(isWhole ? part : { ...part, text: `${text.trimEnd()}…`, streaming: false });
      if (!isWhole) return { parts: shown, isCut: true };
      rows -= text.split('\n').length;
      characters -= text.length;
    } else if (part.type === 'plan' && part.entries.length >= rows) {
      return { parts: shown, isCut: true };
    } else {
      // A sub-agent's own sub-agent would bring eight more rows.
      const isNested = part.type === 'tool' && !!part.parts?.length;
      shown.unshift(isNested ? { ...part, parts: undefined } : part);
      isCut ||= isNested;
      rows -= part.type === 'plan' ? part.entries.length + 1 : 1;
    }
  }
  return { parts: shown, isCut };
}
