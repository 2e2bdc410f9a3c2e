import { createElement } from './nodes.js';
import type { Picture } from '../inline/inline.js';
import type { Drawing } from './drawing.js';

const allowed = new Set<readonly string[]>();

/**
 * Lets images from these origins load without a click, in messages drawn from now on.
 * Returns a function that takes the permission back.
 */
export function allowImagesFrom(...origins: string[]): () => void {
  const entry = origins.map((origin) => {
    if (/^https?:\/\/[^*]+$/i.test(origin)) return new URL(origin).origin;
    throw new TypeError(`allowImagesFrom needs origins like https://example.com, not "${origin}".`);
  });
  allowed.add(entry);
  return () => void allowed.delete(entry);
}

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
  if (protocol === 'data:' || [...allowed].some((origins) => origins.includes(origin))) {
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
