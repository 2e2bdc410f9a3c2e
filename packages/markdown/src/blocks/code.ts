import { unescape } from '../inline/entities.js';
import { empty, type Code } from './block.js';
import { fenceOpenedBy } from './fences.js';
import type { Line } from './line.js';

export const code = (fence = '', language = '', indent = 4): Code => ({
  type: 'code',
  language,
  fence,
  indent,
  nested: 0,
  blanks: '',
  terminated: false,
  ...empty(),
});

export function openFence(line: Line): Code | undefined {
  const opened = fenceOpenedBy(line);
  return opened && code(opened.fence, unescape(opened.language), opened.indent);
}
