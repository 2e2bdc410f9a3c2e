import type { Format } from '../decode/format.js';
import { anthropic } from './anthropic/format.js';
import { openaiChat } from './openai-chat/format.js';

/** In the order in which they are tried. */
const formats = [anthropic, openaiChat] as const;

export type FormatName = (typeof formats)[number]['name'];

/** The named format, or all of them to choose from. */
export function formatsFor(name: string | undefined): readonly Format[] {
  if (name === undefined) return formats;
  const named = formats.filter((format) => format.name === name.toLowerCase());
  if (named.length > 0) return named;
  const names = formats.map((format) => format.name).join(', ');
  throw new TypeError(`There is no format "${name}". The formats are ${names}.`);
}
