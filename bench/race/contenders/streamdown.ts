// Defaults plus the Shiki plugin. Animation is off unless `animated` is set.
import { code } from '@streamdown/code';
import { createElement } from 'react';
import { createRoot } from 'react-dom/client';
import { Streamdown } from 'streamdown';
import 'streamdown/styles.css';
import 'tailwind:streamdown';
import type { Renderer } from '../contender.js';

const plugins = { code };

export function mount(container: HTMLElement): Renderer {
  const root = createRoot(container);
  let text = '';
  const render = (isAnimating: boolean): void =>
    root.render(createElement(Streamdown, { plugins, isAnimating }, text));
  return {
    append(delta) {
      text += delta;
      render(true);
    },
    end: () => render(false),
  };
}
