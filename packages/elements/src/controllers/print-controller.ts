// A browser prints as soon as `beforeprint` has been heard, and waits for no update. So whatever is
// left undrawn on screen, to keep a long conversation fast, is drawn at once in that event.
import { ReactiveElement, type ReactiveController } from 'lit';

/** An element that draws only part of its content has this method, and draws all of it when told to. */
export const drawForPrint = Symbol('drawForPrint');

interface Printable {
  [drawForPrint]?(isPrinting: boolean): void;
  performUpdate?(): void;
}

function drawNow(element: Element, isPrinting: boolean): void {
  if (element instanceof ReactiveElement) {
    const printable = element as unknown as Printable;
    printable[drawForPrint]?.(isPrinting);
    printable.performUpdate?.();
  }
  for (const child of [...(element.shadowRoot?.children ?? []), ...element.children]) {
    drawNow(child, isPrinting);
  }
}

/** Has its host and all inside it drawn in full for printing, and put back afterwards. */
export class PrintController implements ReactiveController {
  readonly #host: ReactiveElement;

  constructor(host: ReactiveElement) {
    this.#host = host;
    host.addController(this);
  }

  hostConnected(): void {
    window.addEventListener('beforeprint', this);
    window.addEventListener('afterprint', this);
  }

  hostDisconnected(): void {
    window.removeEventListener('beforeprint', this);
    window.removeEventListener('afterprint', this);
  }

  handleEvent({ type }: Event): void {
    drawNow(this.#host, type === 'beforeprint');
  }
}
