import { render, type TemplateResult } from 'lit';
import '../define.js';

const mounted: HTMLElement[] = [];

afterEach(() => mounted.splice(0).forEach((container) => container.remove()));

export const frame = () => new Promise((resolve) => requestAnimationFrame(resolve));

/** Long enough for a session to paint, and for that frame to be laid out. */
export async function painted() {
  await frame();
  await new Promise((resolve) => setTimeout(resolve));
}

export async function until<Value>(read: () => Value, what = String(read)) {
  for (const deadline = Date.now() + 20_000; Date.now() < deadline; await frame()) {
    const value = read();
    if (value) return value;
  }
  throw new Error(`It never came true: ${what}`);
}

/** Puts a template in a box of 600 by 500 pixels, and returns its first element. */
export async function mount<Mounted = HTMLElement>(template: TemplateResult) {
  const container = document.createElement('main');
  Object.assign(container.style, { width: '600px', height: '500px' });
  mounted.push(container);
  render(template, document.body.appendChild(container));
  await painted();
  return container.firstElementChild as Mounted;
}

/** Every match under an element, through shadow roots. */
export function all<Found = HTMLElement>(root: Element, selector: string): Found[] {
  return [...(root.shadowRoot?.children ?? []), ...root.children].flatMap((child) => [
    ...(child.matches(selector) ? [child as Found] : []),
    ...all<Found>(child, selector),
  ]);
}

export const one = <Found = HTMLElement>(root: Element, selector: string) =>
  all<Found>(root, selector)[0]!;

function piecesOf(node: Node): string[] {
  if (node instanceof Text) return [node.data];
  if (!(node instanceof Element) || node.matches('[hidden], .visually-hidden')) return [];
  const children = [...(node.shadowRoot ?? node).childNodes];
  const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
  const pieces = (assigned.length ? assigned : children).flatMap(piecesOf);
  return getComputedStyle(node).display === 'inline' ? pieces : [' ', ...pieces, ' '];
}

/** The text that a sighted reader gets. */
export const textOf = (element: Element) => piecesOf(element).join('').replace(/\s+/g, ' ').trim();

export const buttons = (root: Element, name: string) =>
  all(root, 'button').filter((button) => (button.ariaLabel ?? textOf(button)).startsWith(name));

export async function press(root: Element, name: string) {
  const button = buttons(root, name).at(-1);
  if (!button) throw new Error(`There is no button "${name}" in: ${textOf(root)}`);
  button.click();
  await painted();
}

export function focused() {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}

export function heard<Type extends keyof HTMLElementEventMap>(target: HTMLElement, type: Type) {
  const events: HTMLElementEventMap[Type][] = [];
  target.addEventListener(type, (event) => events.push(event));
  return events;
}
