// A browser visits every child of a list when one changes, and no style prevents that. So while a
// long list grows, its new items wait in groups without a role. When it ends, they move up to be
// its direct children.

/** About 1,500 items. */
const GROUPS_PER_STEP = 6;

/** The index at which each growing list went over to groups. */
const groupedFrom = new WeakMap<Element, number>();

/** The place of a new item among those in groups. */
export function groupedIndex(list: Element, index: number): number {
  const from = Math.min(groupedFrom.get(list) ?? index, index);
  groupedFrom.set(list, from);
  return index - from;
}

/** Makes every item a direct child. That takes more than one task only for thousands of items. */
export function ungroupItems(list: HTMLElement): Promise<void> | undefined {
  return groupedFrom.delete(list) ? ungroupInSteps(list) : undefined;
}

async function ungroupInSteps(list: HTMLElement): Promise<void> {
  // The list may start to grow again between two steps.
  while (!groupedFrom.has(list)) {
    const groups = [...list.querySelectorAll(':scope > .group')];
    const restoreSelection = saveSelection(list);
    for (const group of groups.splice(0, GROUPS_PER_STEP)) {
      for (const item of group.querySelectorAll(':scope > .group > li')) move(list, item, group);
      group.remove();
    }
    restoreSelection();
    if (groups.length === 0) return;
    // Layout is most of the cost, and would otherwise pile up until the next frame.
    list.getBoundingClientRect();
    await new Promise((resolve) => setTimeout(resolve));
  }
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
