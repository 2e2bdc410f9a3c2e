/**
 * Whether a reader can see these words: they are in the window, and no box clips or covers them.
 * It uses nothing outside itself, so that a browser driver can send it to a page.
 */
export function isOnScreen(words: string, root: Element = document.body) {
  const isHit = (node: Text) => {
    const range = new Range();
    range.setStart(node, node.data.indexOf(words));
    range.setEnd(node, node.data.indexOf(words) + words.length);
    const rects = [...range.getClientRects()].filter(({ width }) => width > 0);
    const hits = (x: number, y: number) =>
      (node.getRootNode() as Document).elementFromPoint(x, y) === node.parentElement;
    // Words in a box that is too narrow for them are broken over many lines.
    if (rects.length === 0 || rects.length > 2) return false;
    return rects.every(({ x, y, width, height }) =>
      [x + 1, x + width - 1].every((edge) => hits(edge, y + height / 2)),
    );
  };
  const search = (node: Node) =>
    node instanceof Text
      ? node.data.includes(words) && isHit(node)
      : [...((node as Element).shadowRoot?.childNodes ?? []), ...node.childNodes].some(search);
  return search(root);
}
