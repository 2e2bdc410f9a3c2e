/**
 * When a long list ends, the items that waited in groups move up to be its direct children. Each has
 * to be laid out again, so they move a few at a time. This loads with the first such list.
 */

/** Groups of 16 items. That many are laid out within a frame. */
const GROUPS_PER_STEP = 6;
/** Each step also visits the items that have moved already, so their number is bounded. */
const MOST_STEPS = 32;

/** Makes every item a direct child, unless the list `isGrowing` again before that is done. */
export async function ungroupItems(list: HTMLElement, isGrowing: () => boolean): Promise<void> {
  const groupsLeft = (): Element[] =>
    [...list.children].flatMap((child) => (child.localName === 'li' ? [] : [...child.children]));
  const stepSize = Math.max(GROUPS_PER_STEP, Math.ceil(groupsLeft().length / MOST_STEPS));
  for (let groups; !isGrowing() && (groups = groupsLeft()).length > 0;) {
    const restoreSelection = saveSelection(list);
    for (const group of groups.slice(0, stepSize)) {
      const outer = group.parentElement as Element;
      for (const item of [...group.children]) move(list, item, outer);
      (group.nextSibling ? group : outer).remove();
    }
    restoreSelection();
    await afterFrame();
  }
}

/** A hidden page has no frames, and nothing to lay out. */
const afterFrame = (): Promise<unknown> =>
  new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, document.hidden ? 0 : 100);
  });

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
