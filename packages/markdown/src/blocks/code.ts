import { unescape } from '../inline/entities.js';
import { empty, type Code } from './block.js';
import type { OpenFence } from './fences.js';

/** A block of code inside this fence, or else of indented code. */
export const code = ({ fence = '', language = '', indent = 4 }: Partial<OpenFence> = {}): Code => ({
  type: 'code',
  language: unescape(language),
  fence,
  indent,
  nested: 0,
  margin: undefined,
  marginDepth: undefined,
  blanks: '',
  terminated: false,
  ...empty(),
});
