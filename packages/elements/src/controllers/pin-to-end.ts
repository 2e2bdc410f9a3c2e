import { nothing, type ElementPart } from 'lit';
import { AsyncDirective, directive } from 'lit/async-directive.js';

class PinToEndDirective extends AsyncDirective {
  #box: Element | undefined;
  #observer: ResizeObserver | undefined;
  #isActive = false;
  #pinnedAt = 0;

  override update({ element }: ElementPart, [isActive]: [boolean]): unknown {
    this.#box = element;
    if (isActive === this.#isActive) return nothing;
    this.#isActive = isActive;
    if (isActive && this.isConnected) this.reconnected();
    // The last of the content often arrives with the news that it is the last.
    else requestAnimationFrame(() => this.#finish());
    return nothing;
  }

  render(isActive: boolean): unknown {
    return isActive;
  }

  protected override reconnected(): void {
    const content = this.#box?.firstElementChild;
    if (!content || !this.#isActive) return;
    this.#observer ??= new ResizeObserver(() => this.#pin());
    this.#observer.observe(content);
  }

  protected override disconnected(): void {
    this.#observer?.disconnect();
  }

  #finish(): void {
    if (this.#isActive) return;
    this.#pin();
    this.disconnected();
  }

  #pin(): void {
    const box = this.#box;
    if (!box) return;
    const end = box.scrollHeight - box.clientHeight;
    // Anywhere above the place that it was last put is the reader's doing.
    if (box.scrollTop < Math.min(this.#pinnedAt, end) - 2) return;
    box.scrollTop = this.#pinnedAt = end;
  }
}

/** Keeps a small scrolling box at its end while its one child grows, unless the reader moves it. */
export const pinToEnd = directive(PinToEndDirective);
