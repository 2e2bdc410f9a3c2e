/** Draws an image in prose. This loads with the first. */
import { createElement } from './nodes.js';
import type { Picture } from '../inline/inline.js';
import type { Drawing } from './drawing.js';
import { isAllowedOrigin } from './image-origins.js';

/**
 * An image, or a button that loads it. Merely requesting an address that a model wrote can leak
 * data, and that goes for the page's own origin too, which may redirect.
 */
export function createImage({ src, alt, title }: Picture, drawing: Drawing): Node {
  const createLoaded = (): HTMLElement =>
    createElement('img', { referrerpolicy: 'no-referrer', part: 'image', alt, title, src });
  const base = document.baseURI;
  if (!URL.canParse(src, base)) return document.createTextNode(alt);
  const { protocol, origin, host, href } = new URL(src, base);
  if (protocol === 'data:' || isAllowedOrigin(origin)) {
    return createLoaded();
  }

  const button = createElement('button', { class: 'image', title: href });
  const action = createElement('span', { role: 'img', 'data-chrome': '' });
  action.textContent = host || src;
  button.append(alt, drawing.label(action, 'loadImage', { host: host || src }));
  button.addEventListener('click', (event) => {
    // The image may be a link's label.
    event.preventDefault();
    const image = createLoaded();
    image.tabIndex = -1;
    button.replaceWith(image);
    image.focus({ preventScroll: true });
  });
  return button;
}
