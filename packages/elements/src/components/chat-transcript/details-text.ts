import type { Part } from '#core';
import { proseOf } from '../../parts/prose.js';
import { argumentOf, textOf } from '../tool-row/describe.js';

/** All the text in some parts that is not their prose, for searching. */
export function detailsOf(parts: readonly Part[]): string {
  const texts = parts.flatMap((part) => {
    switch (part.type) {
      case 'thinking':
        return part.text;
      case 'tool': {
        const { title, name, liveOutput, output, error, parts = [] } = part;
        const call = [title ?? `${name} ${argumentOf(part)}`, liveOutput, textOf(output), error];
        return [...call, proseOf({ parts }), detailsOf(parts)];
      }
      case 'plan':
        return [part.text, ...part.entries.map(({ text }) => text)];
      case 'notice':
        return [part.text, part.detail];
      case 'source':
        return part.title;
      case 'file':
        return part.name;
      default:
        return [];
    }
  });
  return texts.filter(Boolean).join('\n');
}
