// Append-only, no highlighting.
import { default_renderer, parser, parser_end, parser_write } from 'streaming-markdown';
import type { Renderer } from '../contender.js';

export function mount(container: HTMLElement): Renderer {
  const state = parser(default_renderer(container));
  return { append: (delta) => parser_write(state, delta), end: () => parser_end(state) };
}
