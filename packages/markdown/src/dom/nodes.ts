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
