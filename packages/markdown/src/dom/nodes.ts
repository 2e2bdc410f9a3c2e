/** Makes, changes and places DOM nodes, in the ways that cost a browser least. */

export function createElement<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes?: Record<string, string | undefined>,
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const name in attributes) {
    const value = attributes[name];
    if (value !== undefined) element.setAttribute(name, value);
  }
  return element;
}

/** Sets or removes an attribute, and leaves one that is already right alone. */
export function setAttribute(element: Element, name: string, value: string | undefined): void {
  if (value === undefined) element.removeAttribute(name);
  else if (element.getAttribute(name) !== value) element.setAttribute(name, value);
}

/** Changes only the characters that differ, since setting `data` would collapse a selection. */
export function updateText(node: Text, before: string, after: string): void {
  if (before === after) return;
  let same = 0;
  if (after.slice(0, before.length) === before) same = before.length;
  else while (before[same] === after[same]) same++;
  node.replaceData(same, before.length - same, after.slice(same));
}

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
