import { createElement } from './nodes.js';

const GROUP_SIZE = 16;

/**
 * Appends the `index`th child of a parent. The first few are direct children. Later ones go two
 * levels down, into elements of class `group`, so that layout and paint can skip what is finished.
 */
export function appendGrouped(
  parent: Element,
  child: Element,
  index: number,
  groupTag: 'div' | 'span',
  { size = GROUP_SIZE, direct = size }: { size?: number; direct?: number } = {},
): void {
  const grouped = index - direct;
  let target = parent;
  for (const capacity of grouped < 0 ? [] : [GROUP_SIZE * size, size]) {
    if (grouped % capacity === 0)
      target.append(createElement(groupTag, { class: 'group', role: 'none' }));
    target = target.lastElementChild ?? target;
  }
  target.append(child);
}

/** Removes the last child, and any group that this leaves empty. */
export function removeGrouped(parent: Element, child: Element): void {
  let node = child;
  while (node.parentElement && node.parentElement !== parent && !node.previousSibling) {
    node = node.parentElement;
  }
  node.remove();
}
