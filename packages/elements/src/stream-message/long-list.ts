// A browser visits every child of a list when one changes, and no style prevents that. So while a
// long list grows, its new items wait in groups without a role. When it ends, they move up to be
// its direct children.

/** The index at which each growing list went over to groups. */
const groupedFrom = new WeakMap<Element, number>();

/** The place of a new item among those in groups. */
export function groupedIndex(list: Element, index: number): number {
  const from = Math.min(groupedFrom.get(list) ?? index, index);
  groupedFrom.set(list, from);
  return index - from;
}

export function ungroupItems(list: Element): void {
  if (!groupedFrom.delete(list)) return;
  const restoreSelection = saveSelection(list);
  for (const group of list.querySelectorAll(':scope > .group')) {
    for (const item of group.querySelectorAll(':scope > .group > li')) move(list, item, group);
    group.remove();
  }
  restoreSelection();
}

/** `moveBefore` keeps focus, and does not disconnect the elements inside. */
function move(parent: Element, child: Element, before: Element): void {
  if (parent.isConnected && parent.moveBefore) parent.moveBefore(child, before);
  else parent.insertBefore(child, before);
}

/** Moving a node drops any selection that starts or ends in it. */
function saveSelection(list: Element): () => void {
  const root = list.getRootNode();
  const selection = getSelection();
  if (!(root instanceof ShadowRoot) || selection?.type !== 'Range') return () => {};
  const nested = [...root.querySelectorAll('.fence > *')].flatMap((each) => each.shadowRoot ?? []);
  const [range] = selection.getComposedRanges?.({ shadowRoots: [root, ...nested] }) ?? [];
  const isBackward = selection.direction === 'backward';
  return () => {
    if (!range?.startContainer.isConnected || !range.endContainer.isConnected) return;
    const start = [range.startContainer, range.startOffset] as const;
    const end = [range.endContainer, range.endOffset] as const;
    if (isBackward) selection.setBaseAndExtent(...end, ...start);
    else selection.setBaseAndExtent(...start, ...end);
  };
}
