// The width of a dock's sidebar, and the edge by which the user changes it.
import { html, type ReactiveElement } from 'lit';
import { recall, remember } from '../../browser-storage.js';

const narrowest = 320;
const usual = 420;
const keyStep = 24;

/** The page keeps some room of its own. */
const widest = (): number => Math.max(narrowest, innerWidth - 240);

export class Resizer {
  readonly #host: ReactiveElement;
  #wanted = Number(recall('localStorage', 'dock-width')) || usual;

  constructor(host: ReactiveElement) {
    this.#host = host;
  }

  get width(): number {
    return Math.round(Math.max(narrowest, Math.min(this.#wanted, widest())));
  }

  render(label: string): unknown {
    return html`<div
      class="resizer"
      part="resizer"
      role="separator"
      tabindex="0"
      aria-orientation="vertical"
      aria-label=${label}
      aria-valuemin=${narrowest}
      aria-valuemax=${widest()}
      aria-valuenow=${this.width}
      @pointerdown=${this.#onPress}
      @pointermove=${this.#onMove}
      @dblclick=${() => this.#set(usual)}
      @keydown=${this.#onKey}
    ></div>`;
  }

  get #isOnLeft(): boolean {
    return this.#host.matches(':dir(rtl)');
  }

  #set(width: number): void {
    this.#wanted = width;
    remember('localStorage', 'dock-width', (this.#wanted = this.width));
    this.#host.requestUpdate();
  }

  readonly #onPress = (event: PointerEvent): void => {
    // Otherwise the drag would select the text that it passes over.
    event.preventDefault();
    (event.target as Element).setPointerCapture(event.pointerId);
  };

  readonly #onMove = ({ target, pointerId, clientX }: PointerEvent): void => {
    const edge = target as Element;
    if (!edge.hasPointerCapture(pointerId)) return;
    const { left, right } = (edge.parentElement as Element).getBoundingClientRect();
    this.#set(this.#isOnLeft ? clientX - left : right - clientX);
  };

  readonly #onKey = (event: KeyboardEvent): void => {
    const leftwards = this.#isOnLeft ? -keyStep : keyStep;
    const widths: Partial<Record<string, number>> = {
      ArrowLeft: this.width + leftwards,
      ArrowRight: this.width - leftwards,
      Home: narrowest,
      End: widest(),
    };
    const width = widths[event.key];
    if (width === undefined) return;
    event.preventDefault();
    this.#set(width);
  };
}
