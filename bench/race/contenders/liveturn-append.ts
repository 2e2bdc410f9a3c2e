// The real element with its styles, highlighting on and folding off, fed through appendText.
import '../../../packages/elements/src/components/stream-message/define.js';
import type { Renderer } from '../contender.js';

export function mount(container: HTMLElement): Renderer {
  const message = container.appendChild(document.createElement('stream-message'));
  message.streaming = true;
  message.foldCode = 0;
  return { append: (delta) => message.appendText(delta), end: () => (message.streaming = false) };
}
