import '../define.js';
// Served unbundled, this is hundreds of modules, which must not count against a test's time.
import '../../diff-panel/diff-view.define.js';
import type { StreamMessage } from '../stream-message.js';

afterEach(() => document.querySelectorAll('stream-message').forEach((each) => each.remove()));

export function mount(properties: Partial<StreamMessage> = {}) {
  return document.body.appendChild(
    Object.assign(document.createElement('stream-message'), properties),
  );
}

/** A message that has been given this text whole. */
export async function whole(text: string, properties: Partial<StreamMessage> = {}) {
  const message = mount({ text, ...properties });
  await message.updateComplete;
  return message;
}

export const live = (text: string) => whole(text, { streaming: true });

/** Feeds a text in pieces of these sizes, over and over, and draws after each. */
export async function feed(
  message: StreamMessage,
  text: string,
  sizes = [1],
  afterEach?: (sent: string) => void,
) {
  for (let at = 0, step = 0; at < text.length; step++) {
    message.appendText(text.slice(at, (at += sizes[step % sizes.length]!)));
    await message.updateComplete;
    afterEach?.(text.slice(0, at));
  }
}

export async function end(message: StreamMessage) {
  message.streaming = false;
  await message.updateComplete;
  return message;
}

export async function streamed(text: string, sizes = [1], afterEach?: (m: StreamMessage) => void) {
  const message = mount({ streaming: true });
  await feed(message, text, sizes, () => afterEach?.(message));
  return end(message);
}

export const bodyOf = (message: StreamMessage) => message.shadowRoot!.querySelector('.body')!;

// A copy in a document without a window loads no image and upgrades no element.
const inert = document.implementation.createHTMLDocument();

/** A copy of what the model's text became, across shadow roots and without controls. */
export function flatten(node: Node): Element {
  const copy = inert.importNode(node, false) as Element;
  for (const child of ((node as Element).shadowRoot ?? node).childNodes) {
    if (child instanceof Text) copy.append(child.data);
    else if (child instanceof Element && !child.matches('[data-chrome]'))
      copy.append(flatten(child));
  }
  return copy;
}

export const select = (message: StreamMessage, selector: string) => [
  ...flatten(bodyOf(message)).querySelectorAll(selector),
];

export const textsOf = (message: StreamMessage, selector: string) =>
  select(message, selector).map((element) => element.textContent);

export function visibleText(message: StreamMessage) {
  const copy = flatten(bodyOf(message));
  const blocks = 'p, div, li, th, td, br, pre, summary, h1, h2, h3, h4, h5, h6';
  for (const block of copy.querySelectorAll(blocks)) {
    block.before(' ');
    block.after(' ');
  }
  return copy
    .textContent!.replace(/\p{Cs}/gu, '\ufffd')
    .replace(/[ \t\n]+/g, ' ')
    .trim();
}

/** Every node and attribute, controls included. A diff panel answers for its own inside. */
export function structureOf(node: Node): string {
  if (node instanceof Text) return JSON.stringify(node.data);
  if (!(node instanceof Element)) return '';
  if (node.localName === 'diff-panel') {
    const { patch, streaming, incomplete } = node as HTMLElementTagNameMap['diff-panel'];
    return JSON.stringify({ patch, streaming, incomplete });
  }
  const attributes = [...node.attributes].map(({ name, value }) => ` ${name}="${value}"`).sort();
  const children = [...(node.shadowRoot ?? node).childNodes].map(structureOf).join('');
  return `<${node.localName}${attributes.join('')}>${children}</>`;
}
