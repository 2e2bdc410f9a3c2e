import { createElement } from './nodes.js';
import type { Drawing } from './drawing.js';

type End = 'mark' | 'note';

function createAnchor(end: End, label: string, drawing: Drawing): HTMLElement {
  const name = encodeURIComponent(label.toLowerCase().replace(/\p{Cs}/gu, ''));
  const other: End = end === 'mark' ? 'note' : 'mark';
  const anchor = createElement('a', { class: end, href: `#${other}-${name}` });
  anchor.textContent = label;
  // A browser does not look for a fragment inside a shadow root.
  anchor.addEventListener('click', (event) => {
    event.preventDefault();
    const selector = `.${other}[href="#${end}-${name}"]`;
    const target = drawing.host.shadowRoot?.querySelector<HTMLElement>(selector);
    target?.scrollIntoView({ block: 'nearest' });
    target?.focus();
  });
  return drawing.label(anchor, end === 'mark' ? 'footnote' : 'footnoteBack', { label });
}

export function createFootnoteMark(label: string, drawing: Drawing): HTMLElement {
  const mark = createElement('sup');
  mark.append(createAnchor('mark', label, drawing));
  return mark;
}

/** The start of a footnote: its label, which leads back to the mark. */
export function createFootnote(label: string, drawing: Drawing): HTMLElement {
  const note = createElement('div', { class: 'footnote', role: 'note', dir: 'auto' });
  const back = createAnchor('note', label, drawing);
  back.toggleAttribute('data-chrome');
  note.append(back);
  return note;
}
