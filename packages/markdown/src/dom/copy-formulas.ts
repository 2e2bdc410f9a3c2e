/**
 * A copied formula is its TeX, where a browser would give the letters of its MathML one by one.
 * This loads with the typesetter.
 */

const sources = new WeakMap<Element, string>();
const roots = new Set<WeakRef<ShadowRoot>>();
const knownRoots = new WeakSet<ShadowRoot>();

/** Has a selection that includes this element copy `source` in its place. */
export function copyAs(element: HTMLElement, source: string, root: ShadowRoot): void {
  sources.set(element, source);
  if (knownRoots.has(root)) return;
  knownRoots.add(root);
  roots.add(new WeakRef(root));
  // A selection may start outside the message, and the event goes to where it starts.
  root.ownerDocument.addEventListener('copy', onCopy);
}

function connectedRoots(): ShadowRoot[] {
  return [...roots].flatMap((reference) => {
    const root = reference.deref();
    if (!root) roots.delete(reference);
    return root?.isConnected ? [root] : [];
  });
}

const formulaAround = (node: Node): Element | null | undefined =>
  (node instanceof Element ? node : node.parentElement)?.closest('.formula');

/** The selection, grown to hold the whole of a formula that it starts or ends in. */
function selectWholeFormulas(selection: Selection, shadowRoots: ShadowRoot[]): Range | undefined {
  const [selected] = selection.getComposedRanges?.({ shadowRoots }) ?? [];
  if (!selected || selected.collapsed) return undefined;
  const range = new Range();
  range.setStart(selected.startContainer, selected.startOffset);
  range.setEnd(selected.endContainer, selected.endOffset);
  // A range cannot span two messages, although a selection can.
  if (range.collapsed) return undefined;
  const [first, last] = [range.startContainer, range.endContainer].map(formulaAround);
  if (first) range.setStartBefore(first);
  if (last) range.setEndAfter(last);
  if (first || last) {
    selection.setBaseAndExtent(
      range.startContainer,
      range.startOffset,
      range.endContainer,
      range.endOffset,
    );
  }
  return range;
}

function onCopy(event: ClipboardEvent): void {
  const selection = (event.currentTarget as Document).getSelection();
  if (!selection || !event.clipboardData || event.defaultPrevented) return;
  const shadowRoots = connectedRoots();
  const range = selectWholeFormulas(selection, shadowRoots);
  const asDrawn = selection.toString();

  // With the sources standing in for a moment, the browser still makes the rest of the text.
  const formulas = shadowRoots.flatMap((root) => [...root.querySelectorAll('.formula:has(math)')]);
  const standIns = formulas.map((formula) => {
    const source = document.createTextNode(sources.get(formula) ?? '');
    formula.classList.add('copying');
    return formula.appendChild(source);
  });
  const text = selection.toString();
  for (const standIn of standIns) standIn.remove();
  for (const formula of formulas) formula.classList.remove('copying');
  if (text === asDrawn) return;

  event.preventDefault();
  event.clipboardData.setData('text/plain', text);
  if (!range) return;
  const holder = document.createElement('div');
  holder.append(range.cloneContents());
  event.clipboardData.setData('text/html', holder.innerHTML);
}
