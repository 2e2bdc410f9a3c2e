// The same element, given the whole text again after every delta.
import type { Renderer } from '../contender.js';
import { mount as mountElement } from './liveturn-append.js';

export function mount(container: HTMLElement): Renderer {
  const { end } = mountElement(container);
  const message = container.lastElementChild as HTMLElementTagNameMap['stream-message'];
  let text = '';
  return { append: (delta) => (message.text = text += delta), end };
}
