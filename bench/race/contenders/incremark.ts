// The recommended component, with its built-in Shiki highlighting. The typewriter is off by default.
import { IncremarkContent } from '@incremark/react';
import '@incremark/theme/styles.css';
import { createElement } from 'react';
import { createRoot } from 'react-dom/client';
import type { Renderer } from '../contender.js';

export function mount(container: HTMLElement): Renderer {
  const root = createRoot(container);
  let text = '';
  const render = (isFinished: boolean): void =>
    root.render(createElement(IncremarkContent, { content: text, isFinished }));
  return {
    append(delta) {
      text += delta;
      render(false);
    },
    end: () => render(true),
  };
}
