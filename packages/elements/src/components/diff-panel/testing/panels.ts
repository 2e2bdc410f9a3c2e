import '../define.js';
import { sendKeys } from '@web/test-runner-commands';
import { expect } from 'chai';

afterEach(() => document.querySelectorAll('.stage').forEach((stage) => stage.remove()));

/** Puts an element on the page, in a box of the given width, and waits until it is drawn. */
export async function mount(tag: string, properties = {}, width = 720) {
  const stage = Object.assign(document.createElement('div'), { className: 'stage' });
  stage.style.width = `${width}px`;
  const element = stage.appendChild(Object.assign(document.createElement(tag), properties));
  document.body.append(stage);
  await element.updateComplete;
  return element;
}

export const all = (host: Element, selector: string) => [
  ...host.shadowRoot!.querySelectorAll<HTMLElement>(selector),
];

export const texts = (host: Element, selector: string) =>
  all(host, selector).map((element) => element.textContent!.replace(/\s+/g, ' ').trim());

export async function pressWith(modifier: string, key: string) {
  await sendKeys({ down: modifier });
  await sendKeys({ press: key });
  await sendKeys({ up: modifier });
}

export async function until(condition: () => unknown) {
  while (!condition()) await new Promise(requestAnimationFrame);
}

export async function expectAccessible(element: Element) {
  await import('axe-core/axe.min.js');
  const { violations } = await window.axe.run(element);
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].failureSummary}`)).to.eql([]);
}
